//! The manual's page on agents.

use branchrule_tests::Home;

#[test]
fn the_page_shows_what_the_program_prints() {
    Home::default().replay("docs/agents.md");
}
