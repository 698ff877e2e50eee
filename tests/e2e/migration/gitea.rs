//! A real forge on loopback, for which branchrule has no client.

use std::io::{Read, Write};
use std::net::{TcpListener, TcpStream};
use std::os::unix::fs::{MetadataExt, chown};
use std::os::unix::process::CommandExt;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use branchrule_tests::{Home, names};
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::rename::PUBLISH;

/// Gitea refuses to run as root.
const NOBODY: u32 = 65534;

/// A server with the user `sam`, from the program in `$GITEA`. It ends when this is dropped.
struct Gitea {
    server: Child,
    port: u16,
    token: String,
    _folder: TempDir,
}

impl Gitea {
    fn start() -> Self {
        let folder = TempDir::new().unwrap();
        let root = folder.path();
        let is_root = root.metadata().unwrap().uid() == 0;
        let port = TcpListener::bind("127.0.0.1:0")
            .unwrap()
            .local_addr()
            .unwrap()
            .port();
        let settings = format!(
            "WORK_PATH = {root}\n[server]\nHTTP_ADDR = 127.0.0.1\nHTTP_PORT = {port}\nDOMAIN = 127.0.0.1\n\
             DISABLE_SSH = true\nOFFLINE_MODE = true\n[database]\nDB_TYPE = sqlite3\n\
             [security]\nINSTALL_LOCK = true\n[cron.update_checker]\nENABLED = false\n[log]\nMODE = file\n",
            root = root.display()
        );
        std::fs::write(root.join("app.ini"), settings).unwrap();
        if is_root {
            for path in [root, &root.join("app.ini")] {
                chown(path, Some(NOBODY), None).unwrap();
            }
        }
        let gitea = |arguments: &str| {
            let mut command =
                Command::new(std::env::var_os("GITEA").expect("GITEA names no program"));
            command
                .current_dir(root)
                .env_clear()
                .env("HOME", root)
                .env("GITEA_WORK_DIR", root);
            command.env("PATH", "/usr/bin:/bin").env("USER", "nobody");
            command
                .arg("--config")
                .arg(root.join("app.ini"))
                .args(arguments.split(' '));
            if is_root {
                command.uid(NOBODY).gid(NOBODY);
            }
            command
        };
        let run = |arguments| {
            let output = gitea(arguments).output().unwrap();
            assert!(output.status.success(), "{output:?}");
            String::from_utf8(output.stdout).unwrap()
        };
        run("migrate");
        run(
            "admin user create --username sam --email sam@example.com --random-password --must-change-password=false",
        );
        let printed = run("admin user generate-access-token --username sam --scopes all --raw");
        let server = gitea("web")
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn()
            .unwrap();
        let gitea = Self {
            server,
            port,
            token: printed.split_whitespace().last().unwrap().into(),
            _folder: folder,
        };
        wait_until(|| TcpStream::connect(("127.0.0.1", port)).is_ok());
        gitea
    }

    fn call(&self, method: &str, path: &str, body: &Value) -> Value {
        let (mut stream, body) = (
            TcpStream::connect(("127.0.0.1", self.port)).unwrap(),
            body.to_string(),
        );
        let request = format!(
            "{method} /api/v1/{path} HTTP/1.0\r\nAuthorization: token {}\r\n\
             Content-Type: application/json\r\nContent-Length: {}\r\n\r\n{body}",
            self.token,
            body.len()
        );
        stream.write_all(request.as_bytes()).unwrap();
        let mut response = String::new();
        stream.read_to_string(&mut response).unwrap();
        assert!(response.starts_with("HTTP/1.0 2"), "{path}: {response}");
        let (_, answer) = response.split_once("\r\n\r\n").unwrap();
        serde_json::from_str(answer).unwrap_or_default()
    }

    /// One text from each item of a list.
    fn list(&self, path: &str, pointer: &str) -> std::collections::BTreeSet<String> {
        let items = self.call("GET", &format!("repos/sam/app/{path}"), &Value::Null);
        let texts = items
            .as_array()
            .into_iter()
            .flatten()
            .map(|item| item.pointer(pointer).unwrap());
        texts.map(|text| text.as_str().unwrap().into()).collect()
    }
}

impl Drop for Gitea {
    fn drop(&mut self) {
        self.server.kill().unwrap();
        self.server.wait().unwrap();
    }
}

#[track_caller]
fn wait_until(is_done: impl Fn() -> bool) {
    let deadline = Instant::now() + Duration::from_secs(60);
    while !is_done() {
        assert!(Instant::now() < deadline, "Gitea did not get there");
        std::thread::sleep(Duration::from_millis(100));
    }
}

#[test]
#[ignore = "needs Gitea"]
fn no_request_is_closed_and_giteas_own_rename_is_followed() {
    let gitea = Gitea::start();
    gitea.call(
        "POST",
        "user/repos",
        &json!({"name": "app", "default_branch": "main"}),
    );
    let home = Home::with_env(&[("GIT_ALLOW_PROTOCOL", "file:http")]);
    home.ok(&format!(
        "{PUBLISH}; git branch -qD sam/old-way feat/shared; git remote remove origin
         git remote add origin http://sam:{}@127.0.0.1:{}/sam/app.git; git push -qu origin main
         publish sam/free; publish sam/head; publish sam/base
         git switch -qc sam/top sam/base; git commit -q --allow-empty -m top; git push -qu origin HEAD",
        gitea.token, gitea.port
    ));
    wait_until(|| gitea.list("branches", "/name").len() == 5);
    for (head, base) in [("sam/head", "main"), ("sam/top", "sam/base")] {
        gitea.call(
            "POST",
            "repos/sam/app/pulls",
            &json!({"head": head, "base": base, "title": head}),
        );
    }

    for arguments in ["--yes", "sam/head sam/free", "--yes 'sam/*'"] {
        home.unchanged_by(&format!("branchrule rename --remote {arguments}"));
    }
    home.ok("branchrule rename --remote --without-forge --yes 'sam/*'");
    let expected = names("main feat/free sam/head sam/base sam/top");
    wait_until(|| gitea.list("branches", "/name") == expected);
    home.ok("branchrule rename --undo --yes; git ls-remote --exit-code origin sam/free");

    gitea.call(
        "PATCH",
        "repos/sam/app/branches/sam/head",
        &json!({"name": "fix/head"}),
    );
    home.ok("git fetch -q --prune; branchrule rename --yes");
    assert_eq!(
        home.ok("git rev-parse --abbrev-ref fix/head@{upstream}"),
        "origin/fix/head"
    );
    assert_eq!(
        gitea.list("pulls?state=open", "/head/ref"),
        names("fix/head sam/top")
    );
}
