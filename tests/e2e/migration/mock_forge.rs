//! An HTTP proxy on loopback that answers for GitHub and GitLab, and forwards nothing.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::{Arc, Mutex};

use serde_json::{Value, json};

/// The owners of `app`. Each has forked it from the one before.
const PROJECTS: [&str; 4] = ["root", "org", "sam", "stranger"];

/// The open requests: the owner of the target, its branch, the owner of the source, its branch.
const REQUESTS: &[[&str; 4]] = &[
    ["sam", "me/base", "sam", "me/top"],
    ["sam", "main", "stranger", "me/free"],
    ["org", "main", "stranger", "me/free"],
    ["org", "me/free", "org", "other"],
    ["org", "main", "sam", "me/upstreamed"],
    ["root", "me/free", "stranger", "me/free"],
    ["root", "main", "sam", "me/rooted"],
];

pub(super) struct MockForge {
    pub(super) url: String,
    /// The head of each request that it has had.
    pub(super) log: Arc<Mutex<String>>,
}

impl MockForge {
    pub(super) fn start() -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let forge = Self {
            url: format!("http://{}", listener.local_addr().unwrap()),
            log: Arc::default(),
        };
        let log = Arc::clone(&forge.log);
        std::thread::spawn(move || {
            for stream in listener.incoming() {
                serve(&stream.unwrap(), &log);
            }
        });
        forge
    }
}

fn serve(mut stream: &TcpStream, log: &Mutex<String>) {
    let mut reader = BufReader::new(stream);
    let mut head = String::new();
    while reader.read_line(&mut head).unwrap() > "\r\n".len() {}
    log.lock().unwrap().push_str(&head);
    let length = head
        .lines()
        .find_map(|line| line.strip_prefix("Content-Length: "));
    let mut body = vec![0; length.map_or(0, |length| length.parse().unwrap())];
    reader.read_exact(&mut body).unwrap();

    let url = head.split(' ').nth(1).unwrap();
    let (status, (headers, answer)) = if url.ends_with("/graphql") {
        let query = serde_json::from_slice(&body).unwrap();
        ("200 OK", (String::new(), github(&query)))
    } else if url.contains("/api/v4/projects/") {
        ("200 OK", gitlab(url))
    } else {
        ("403 Forbidden", (String::new(), json!({})))
    };
    let answer = answer.to_string();
    write!(
        stream,
        "HTTP/1.1 {status}\r\n{headers}Content-Type: application/json\r\nConnection: close\r\n\
         Content-Length: {}\r\n\r\n{answer}",
        answer.len()
    )
    .unwrap();
}

/// A page holds one request. Returns it, and the number of the next page if there is one.
fn page(owner: &str, number: usize) -> ([&'static str; 4], Option<usize>) {
    let all: Vec<_> = REQUESTS.iter().filter(|row| row[0] == owner).collect();
    (
        *all[number],
        Some(number + 1).filter(|&next| next < all.len()),
    )
}

fn parent_of(owner: &str) -> Option<&'static str> {
    let pair = PROJECTS.windows(2).find(|pair| pair[1] == owner)?;
    Some(pair[0])
}

fn github(query: &Value) -> Value {
    let owner = query["variables"]["owner"].as_str().unwrap();
    if !query["query"].as_str().unwrap().contains("pullRequests") {
        let parent = parent_of(owner).map(|it| json!({"name": "app", "owner": {"login": it}}));
        return json!({"data": {"repository": {"owner": {"login": owner}, "parent": parent}}});
    }
    let cursor = query["variables"]["endCursor"].as_str().unwrap_or("0");
    let number = cursor.parse().unwrap();
    let ([_, base, source, head], next) = page(owner, number);
    json!({"data": {"repository": {"pullRequests": {
        "nodes": [{
            "baseRefName": base,
            "headRefName": head,
            "isCrossRepository": source != owner,
            "headRepositoryOwner": {"login": source},
        }],
        "pageInfo": {"hasNextPage": next.is_some(), "endCursor": (number + 1).to_string()},
    }}}})
}

/// Further headers, and the body.
fn gitlab(url: &str) -> (String, Value) {
    let id = |owner: &str| PROJECTS.iter().position(|project| *project == owner);
    let (_, project) = url.split_once("/projects/").unwrap();
    let (owner, _) = project.split_once("%2F").unwrap();
    if !url.contains("/merge_requests?") {
        let parent = parent_of(owner).map(|it| json!({"path_with_namespace": format!("{it}/app")}));
        let project = json!({"id": id(owner), "forked_from_project": parent});
        return (String::new(), project);
    }
    assert!(url.contains("state=opened"), "{url}");
    let (first_page, number) = url.split_once("&page=").unwrap_or((url, "0"));
    let ([_, base, source, head], next) = page(owner, number.parse().unwrap());
    let link = next.map(|next| format!("Link: <{first_page}&page={next}>; rel=\"next\"\r\n"));
    let request =
        json!({"target_branch": base, "source_branch": head, "source_project_id": id(source)});
    (link.unwrap_or_default(), json!([request]))
}
