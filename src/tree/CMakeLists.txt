banyan_part(tree banyan_chess)
