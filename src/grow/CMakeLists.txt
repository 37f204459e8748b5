banyan_part(grow banyan_cluster banyan_eval banyan_store)
