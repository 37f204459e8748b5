banyan_part(uci banyan_book banyan_eval)
