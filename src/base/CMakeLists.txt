banyan_part(base fmt::fmt)
