//! Isolating a test, playing the model, and running a client against it.

use std::fs::{self, File};
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::thread;
use std::time::{Duration, Instant};

use branchrule_tests::Home;
use serde_json::Value;
use tiny_http::{Header, Request, Response, Server};

const ISOLATED: &str = "BRANCHRULE_ISOLATED";

const TIME_LIMIT: Duration = Duration::from_secs(180);

/// A part of the note that asks for a workspace's name.
pub(super) const NOTE: &str = "such as `Branch: ";

/// A tool's name and its input. Text is the input of a free-form tool.
pub(super) type Call = (&'static str, Value);

pub(super) trait Client {
    /// The command that has it work on one prompt, with its model at this address.
    fn command(&self, home: &Home, address: &str) -> Command;

    /// The model's reply to a request: a call, or else the end of its turn.
    fn reply(&self, path: &str, request: &Value, call: Option<&Call>) -> Reply;

    /// The call that runs a shell command.
    fn shell(&self, command: &str) -> Call;
}

pub(super) enum Reply {
    Json(Value),
    Stream(Vec<Value>),
}

/// What the model was sent, and what the client printed.
pub(super) struct Conversation {
    pub(super) requests: Vec<String>,
    pub(super) printed: String,
}

impl Conversation {
    pub(super) fn first(&self) -> &str {
        self.requests.first().expect(&self.printed)
    }

    pub(super) fn last(&self) -> &str {
        self.requests.last().expect(&self.printed)
    }
}

/// Runs the current test again in namespaces of its own, and there runs `test`.
/// No process that it starts can reach a network or outlive it.
pub(super) fn isolated(test: impl FnOnce()) {
    if std::env::var_os(ISOLATED).is_some() {
        let devices = fs::read_to_string("/proc/net/dev").unwrap();
        let names: Vec<&str> = devices
            .lines()
            .filter_map(|line| Some(line.split_once(':')?.0.trim()))
            .collect();
        assert_eq!(names, ["lo"]);
        return test();
    }
    let output = Command::new("unshare")
        .args([
            "--map-root-user",
            "--net",
            "--pid",
            "--fork",
            "--mount-proc",
            "--kill-child",
        ])
        .args(["sh", "-c", "ip link set lo up && \"$@\"", "sh"])
        .arg(std::env::current_exe().unwrap())
        .args(["--ignored", "--exact", thread::current().name().unwrap()])
        .env(ISOLATED, "1")
        .output()
        .unwrap();
    let printed = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
    assert!(
        output.status.success() && printed.contains("1 passed"),
        "{printed}"
    );
}

/// A file of the clients' npm packages, from `node_modules`.
pub(super) fn installed(file: &str) -> PathBuf {
    let folder =
        std::env::var_os("BRANCHRULE_CLIENTS").expect("BRANCHRULE_CLIENTS names no folder");
    let path = PathBuf::from(folder).join("node_modules").join(file);
    assert!(path.exists(), "{} is missing", path.display());
    path
}

/// Runs a client in `app` while the model makes these calls, one in each turn.
pub(super) fn converse(client: &dyn Client, home: &Home, calls: &[Call]) -> Conversation {
    let server = Server::http("127.0.0.1:0").unwrap();
    let log = home.dir.join("client.log");
    let output = File::create(&log).unwrap();
    let mut command = client.command(home, &format!("http://{}", server.server_addr()));
    command
        .stdin(Stdio::null())
        .stdout(output.try_clone().unwrap())
        .stderr(output);
    let mut child = command.spawn().unwrap();

    let (started, mut calls, mut requests) = (Instant::now(), calls.iter(), Vec::new());
    while child.try_wait().unwrap().is_none() {
        assert!(
            started.elapsed() < TIME_LIMIT,
            "it hangs: {}",
            fs::read_to_string(&log).unwrap()
        );
        let Some(mut request) = server.recv_timeout(Duration::from_millis(50)).unwrap() else {
            continue;
        };
        let Ok(body) = serde_json::from_reader::<_, Value>(request.as_reader()) else {
            _ = request.respond(Response::empty(404));
            continue;
        };
        // Clients also ask for such things as a title, and offer no tools for those.
        let offers_tools = body["tools"]
            .as_array()
            .is_some_and(|tools| !tools.is_empty());
        let call = if offers_tools { calls.next() } else { None };
        let reply = client.reply(request.url(), &body, call);
        requests.push((offers_tools, body.to_string()));
        send(request, reply);
    }
    // So that the first is the one that starts the work.
    let start = requests
        .iter()
        .position(|(offers_tools, _)| *offers_tools)
        .unwrap_or(0);
    Conversation {
        requests: requests.drain(start..).map(|(_, text)| text).collect(),
        printed: fs::read_to_string(&log).unwrap(),
    }
}

fn send(request: Request, reply: Reply) {
    let (kind, body) = match reply {
        Reply::Json(value) => ("application/json", value.to_string()),
        Reply::Stream(events) => (
            "text/event-stream",
            events.iter().map(server_sent).collect(),
        ),
    };
    let header = Header::from_bytes("Content-Type", kind).unwrap();
    // A client may have stopped listening.
    _ = request.respond(Response::from_string(body).with_header(header));
}

fn server_sent(event: &Value) -> String {
    match (event.as_str(), event["type"].as_str()) {
        (Some(text), _) => format!("data: {text}\n\n"),
        (None, Some(name)) => format!("event: {name}\ndata: {event}\n\n"),
        (None, None) => format!("data: {event}\n\n"),
    }
}

/// The text with which the model ends its turn. It names the branch only if it was asked to.
pub(super) fn last_words(request: &Value) -> &'static str {
    if request.to_string().contains(NOTE) {
        return "Done.\n\n**Branch:** `zebra/stripes`";
    }
    // This also satisfies a prompt hook.
    "{\"ok\": true}"
}

/// An id that differs for each call of a conversation, since each request is longer than the last.
pub(super) fn call_id(request: &Value) -> String {
    format!("call_{}", request.to_string().len())
}
