//! Putting our entries into the text of a settings file, and taking them out again.

use std::collections::BTreeMap;

use anyhow::{Result, ensure};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::agent::Agent;
use crate::agent::entry::{self, Entry, FoundEntry};
use crate::agent::format::HookLayout;
use crate::json_text::JsonText;

/// What a file no longer shows once it has our entries, and an uninstall must know to give every
/// byte back. It is brackets and white space, never anything that the user wrote.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, rename_all = "kebab-case")]
pub(super) struct EmptyOriginals {
    /// The file's text, if it existed and said nothing.
    file: Option<String>,
    /// The lists and objects that were there but empty, by their JSON pointers.
    containers: BTreeMap<String, String>,
    lacked_version: bool,
}

/// One agent's settings file, as text that is being edited.
pub(super) struct SettingsText {
    json: JsonText,
    layout: HookLayout,
    pub(super) originals: EmptyOriginals,
}

impl SettingsText {
    /// `text` is `None` where there is no file. `originals` are those from an earlier install.
    pub(super) fn parse(
        agent: Agent,
        text: Option<&str>,
        originals: EmptyOriginals,
    ) -> Result<Self> {
        let files = agent.format().settings_files();
        let json = JsonText::parse(text.unwrap_or_default(), files.syntax)?;
        let mut settings = Self {
            json,
            layout: files.layout,
            originals,
        };
        if settings.entries()?.is_empty() {
            settings.originals = EmptyOriginals::default();
            if settings.says_nothing()? {
                settings.originals.file = text.map(String::from);
            }
        }
        Ok(settings)
    }

    pub(super) fn text(&self) -> String {
        self.json.text()
    }

    pub(super) fn value(&self) -> Result<Value> {
        self.json.value()
    }

    /// Our entries in it.
    pub(super) fn entries(&self) -> Result<Vec<Entry>> {
        Ok(entry::ours_in(&self.value()?))
    }

    /// Makes our entries exactly these.
    ///
    /// A new entry takes the place of an old one where it can: Codex approves a hook by its place,
    /// so the user's own must not move.
    pub(super) fn set_entries(&mut self, wanted: &[Entry]) -> Result<()> {
        let value = self.value()?;
        let found = entry::find_ours(&value);
        if found.len() == wanted.len()
            && wanted
                .iter()
                .all(|entry| found.iter().any(|old| old.entry == *entry))
        {
            return Ok(());
        }
        let mut unplaced = wanted.to_vec();
        let mut obsolete = Vec::new();
        for old in found {
            match unplaced.iter().position(|new| new.event == old.entry.event) {
                Some(index) if is_alone(&old, &value) => {
                    self.json
                        .replace(&item_pointer(&old), &self.item(&unplaced.remove(index)))?;
                }
                _ => obsolete.push(old),
            }
        }
        for entry in &unplaced {
            self.append(entry)?;
        }
        // From the last to the first, so that the places of the others hold.
        for old in obsolete.iter().rev() {
            self.remove(old)?;
        }
        Ok(())
    }

    /// The text without our entries, or `None` if the file was made for them.
    pub(super) fn without_entries(mut self) -> Result<Option<String>> {
        self.set_entries(&[])?;
        if self.says_nothing()? {
            return Ok(self.originals.file);
        }
        if self.originals.lacked_version && self.value()?["version"] == 1 {
            self.json.remove("/version")?;
        }
        Ok(Some(self.text()))
    }

    fn says_nothing(&self) -> Result<bool> {
        let value = self.value()?;
        let is_bare = value == json!({})
            || (self.layout == HookLayout::Flat && value == json!({"version": 1}));
        Ok(is_bare && !self.json.has_comments()?)
    }

    fn item(&self, entry: &Entry) -> Value {
        match (self.layout, &entry.matcher) {
            (HookLayout::Flat, _) => entry.hook.clone(),
            (HookLayout::Grouped, Some(matcher)) => {
                json!({"matcher": matcher, "hooks": [entry.hook]})
            }
            (HookLayout::Grouped, None) => json!({"hooks": [entry.hook]}),
        }
    }

    fn append(&mut self, entry: &Entry) -> Result<()> {
        let value = self.value()?;
        if self.layout == HookLayout::Flat && value.get("version").is_none() {
            self.originals.lacked_version = !self.says_nothing()?;
            self.json.append("", Some("version"), &json!(1))?;
        }
        let (event, item) = (entry.event.as_str(), self.item(entry));
        let Some(hooks) = value.get("hooks") else {
            return self.json.append("", Some("hooks"), &json!({event: [item]}));
        };
        ensure!(hooks.is_object(), "its `hooks` is not an object");
        let Some(items) = hooks.get(event) else {
            return self.append_to("/hooks", Some(event), &json!([item]));
        };
        ensure!(items.is_array(), "its `{event}` is not a list");
        self.append_to(&format!("/hooks/{event}"), None, &item)
    }

    fn append_to(&mut self, pointer: &str, name: Option<&str>, value: &Value) -> Result<()> {
        if let Some(text) = self.json.text_if_empty(pointer)? {
            self.originals.containers.insert(pointer.into(), text);
        }
        self.json.append(pointer, name, value)
    }

    /// Removes a hook, and each group, event and `hooks` that was made for it.
    fn remove(&mut self, found: &FoundEntry) -> Result<()> {
        if !is_alone(found, &self.value()?) {
            let hook = format!("{}/hooks/{}", item_pointer(found), found.in_group);
            return self.json.remove(&hook);
        }
        self.json.remove(&item_pointer(found))?;
        for container in [&format!("/hooks/{}", found.entry.event), "/hooks"] {
            if self.json.text_if_empty(container)?.is_none() {
                break;
            }
            if let Some(text) = self.originals.containers.remove(container) {
                return self.json.replace_text(container, &text);
            }
            self.json.remove(container)?;
        }
        Ok(())
    }
}

fn item_pointer(found: &FoundEntry) -> String {
    format!("/hooks/{}/{}", found.entry.event, found.item)
}

/// Whether no other hook shares its group.
fn is_alone(found: &FoundEntry, settings: &Value) -> bool {
    let group = settings["hooks"][&found.entry.event][found.item]["hooks"].as_array();
    group.is_none_or(|hooks| hooks.len() == 1)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::agent::entry::EntryOptions;

    const THEIRS: &str =
        r#"{"hooks": [{"type": "command", "command": "echo branchrule claude-hook"}]}"#;

    /// The file after an install, read again as the next command would.
    fn installed(agent: Agent, mut settings: SettingsText, options: &EntryOptions) -> SettingsText {
        let wanted = agent.format().entries(options);
        settings.set_entries(&wanted).unwrap();
        let again = SettingsText::parse(agent, Some(&settings.text()), settings.originals).unwrap();
        assert_eq!(again.entries().unwrap().len(), wanted.len());
        again
    }

    fn parse(agent: Agent, text: &str) -> SettingsText {
        SettingsText::parse(agent, Some(text), EmptyOriginals::default()).unwrap()
    }

    fn installed_in(agent: Agent, text: &str) -> SettingsText {
        installed(agent, parse(agent, text), &EntryOptions::default())
    }

    #[test]
    fn every_shape_comes_back_byte_for_byte_and_no_content_is_noted() {
        let more = EntryOptions {
            fail_closed: true,
            formatter: Some("fmt".into()),
            ..EntryOptions::default()
        };
        for text in [
            "",
            "\n",
            "{}",
            "{ }\n",
            "{\"version\": 1}",
            "{\"version\": 1, \"hooks\": {}}\n",
            "{\n  \"hooks\": {\n  }\n}\n",
            r#"{"secret":1.50,"hooks":{"Stop":[],"SessionStart":[ ]}}"#,
            r#"{ "url": "https://secret" }"#,
            "\u{feff}{\r\n\t\"env\": {\"é\": \"\\u00e9 secret\"}\r\n}\r\n",
            &format!(
                "{{\n    \"hooks\": {{\n        \"Stop\": [{THEIRS}]\n    }},\n\n    \"z\": null\n}}"
            ),
        ] {
            for agent in Agent::ALL {
                let first = installed_in(agent, text);
                let second = installed(agent, first, &more);
                assert!(!format!("{:?}", second.originals).contains("secret"));
                assert_eq!(
                    second.without_entries().unwrap().as_deref(),
                    Some(text),
                    "{agent:?}"
                );
            }
        }
    }

    #[test]
    fn comments_are_kept() {
        for text in [
            "// mine\n{\n  \"a\": 1 // one\n  // end\n}\n",
            "{\n  // nothing yet\n}\n",
            "{\"hooks\": {/* none */}}",
        ] {
            let settings = installed_in(Agent::Gemini, text);
            assert_eq!(settings.without_entries().unwrap().as_deref(), Some(text));
        }
    }

    #[test]
    fn a_file_that_was_made_for_our_entries_goes_with_them() {
        for agent in Agent::ALL {
            let none = SettingsText::parse(agent, None, EmptyOriginals::default()).unwrap();
            let settings = installed(agent, none, &EntryOptions::default());
            assert_eq!(
                settings.text(),
                format!("{:#}\n", settings.value().unwrap())
            );
            assert_eq!(settings.without_entries().unwrap(), None);
        }
    }

    #[test]
    fn the_users_hooks_keep_their_places_when_ours_change() {
        let theirs: Value = serde_json::from_str(THEIRS).unwrap();
        let mut value = installed_in(Agent::Claude, "").value().unwrap();
        value["hooks"]["PreToolUse"]
            .as_array_mut()
            .unwrap()
            .push(theirs.clone());
        value["hooks"]["Stop"][0]["hooks"]
            .as_array_mut()
            .unwrap()
            .push(theirs["hooks"][0].clone());

        let options = EntryOptions {
            fail_closed: true,
            ..EntryOptions::default()
        };
        let changed = installed(
            Agent::Claude,
            parse(Agent::Claude, &value.to_string()),
            &options,
        );
        assert_eq!(changed.value().unwrap()["hooks"]["PreToolUse"][2], theirs);
        let rest: Value =
            serde_json::from_str(&changed.without_entries().unwrap().unwrap()).unwrap();
        assert_eq!(
            rest,
            json!({"hooks": {"PreToolUse": [theirs], "Stop": [theirs]}})
        );
    }
}
