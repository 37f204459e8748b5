banyan_part(upkeep banyan_grow)
