banyan_part(chess banyan_base)
