//! The examples of `docs/async.md`, in which each comment is a line that the commands print.

use std::process::Command;

use super::receiver::{Receiver, node_with_webhooks};

#[test]
fn the_examples_print_what_the_page_says() {
    let page = include_str!("../../../docs/async.md");
    let blocks = page.split("```sh\n").skip(1).map(|rest| rest.split_once("```").unwrap().0);
    let script: String = blocks.collect();
    let promised: Vec<_> = script.lines().filter_map(|line| line.strip_prefix("# ")).collect();

    let (node, receiver) = (node_with_webhooks(), Receiver::start());
    let mut shell = Command::new("bash");
    shell.args(["-euo", "pipefail", "-c", &script]).env("no_proxy", "*");
    shell.env("FOGWOOD", format!("http://{}", node.address())).env("RECEIVER", &receiver.url);
    let output = shell.output().unwrap();
    assert!(output.status.success(), "{output:?}");
    assert_eq!(String::from_utf8(output.stdout).unwrap().lines().collect::<Vec<_>>(), promised);
    assert_eq!(receiver.next().body["type"], "test");
}
