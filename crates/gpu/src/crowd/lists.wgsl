// Each view has a list as long as the crowd's capacity. Near instances fill it from the front, and distant ones from
// the back.
fn list_entry(view: u32, is_distant: bool, index: u32) -> u32 {
    return view * crowd.capacity + select(index, crowd.capacity - 1u - index, is_distant);
}
