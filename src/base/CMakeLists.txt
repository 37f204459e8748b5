find_package(Threads REQUIRED)

banyan_part(base fmt::fmt Threads::Threads)
