//! The manual's page on agents.

use branchrule_tests::Home;

use super::support::LINK_PROGRAM;

#[test]
fn the_page_shows_what_the_program_prints() {
    Home::after(LINK_PROGRAM).replay("docs/agents.md");
}
