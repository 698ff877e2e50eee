//! A JSON object whose fields are decoded only when they are asked for.
//!
//! Part of an event is whatever a model wrote. A field that we do not read may therefore hold
//! anything, and one of an unexpected type counts as absent.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use branchrule_engine::text::without_bom;
use serde_bytes::ByteBuf;
use serde_json::value::RawValue;

use crate::shell::native_path;

#[derive(Default)]
pub(crate) struct Fields(BTreeMap<ByteBuf, Box<RawValue>>);

impl Fields {
    pub(crate) fn parse(json: &[u8]) -> Result<Self> {
        let json = String::from_utf8_lossy(json);
        let fields = serde_json::from_str(without_bom(&json));
        Ok(Self(fields.context("the input is not a JSON object")?))
    }

    pub(crate) fn has(&self, key: &str) -> bool {
        self.json(key).is_some()
    }

    pub(crate) fn keys(&self) -> impl Iterator<Item = String> {
        self.0
            .keys()
            .map(|key| String::from_utf8_lossy(key).into_owned())
    }

    pub(crate) fn is_true(&self, key: &str) -> bool {
        self.json(key) == Some("true")
    }

    pub(crate) fn is_null(&self, key: &str) -> bool {
        self.json(key) == Some("null")
    }

    pub(crate) fn text(&self, key: &str) -> Option<String> {
        decode_text(self.json(key)?)
    }

    /// The first of these fields that holds text, other than empty text.
    pub(crate) fn first_text(&self, keys: &[&str]) -> Option<String> {
        keys.iter()
            .filter_map(|key| self.text(key))
            .find(|text| !text.is_empty())
    }

    /// [`Self::first_text`] as a path, which may be relative to `cwd`.
    pub(crate) fn first_path(&self, keys: &[&str], cwd: &Path) -> Option<PathBuf> {
        Some(path_from(cwd, &self.first_text(keys)?))
    }

    /// A field that holds an object, or the JSON text of one.
    pub(crate) fn object(&self, key: &str) -> Option<Self> {
        match self.text(key) {
            Some(json) => decode_object(&json),
            None => decode_object(self.json(key)?),
        }
    }

    /// A field that holds a list of texts.
    pub(crate) fn texts(&self, key: &str) -> Option<Vec<String>> {
        self.list(key)?
            .iter()
            .map(|item| decode_text(item.get()))
            .collect()
    }

    /// A field that holds a list of objects.
    pub(crate) fn objects(&self, key: &str) -> Option<Vec<Self>> {
        self.list(key)?
            .iter()
            .map(|item| decode_object(item.get()))
            .collect()
    }

    fn list(&self, key: &str) -> Option<Vec<&RawValue>> {
        serde_json::from_str(self.json(key)?).ok()
    }

    fn json(&self, key: &str) -> Option<&str> {
        Some(self.0.get(serde_bytes::Bytes::new(key.as_bytes()))?.get())
    }
}

/// The file that an agent in `cwd` means by this text.
pub(crate) fn path_from(cwd: &Path, text: &str) -> PathBuf {
    if let Some(below) = text.strip_prefix("~/")
        && let Some(home) = std::env::home_dir()
    {
        return home.join(below);
    }
    cwd.join(native_path(Path::new(text)))
}

/// JavaScript can write half of a surrogate pair, which serde_json accepts only as bytes.
fn decode_text(json: &str) -> Option<String> {
    if !json.starts_with('"') {
        return None;
    }
    let bytes: ByteBuf = serde_json::from_str(json).ok()?;
    Some(String::from_utf8_lossy(&bytes).into_owned())
}

fn decode_object(json: &str) -> Option<Fields> {
    serde_json::from_str(json).ok().map(Fields)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_lone_surrogate_spoils_only_itself() {
        let json = br#"{"\udc00": 1, "a": "x\ud83d y \ud83d\ude00 \udc00\ud83d\n\ud83d"}"#;
        let text = Fields::parse(json).unwrap().text("a").unwrap();
        assert_eq!(text.replace('\u{fffd}', ""), "x y 😀 \n");
    }

    #[test]
    fn a_field_that_is_not_read_may_hold_anything() {
        let deep = "[".repeat(10_000) + &"]".repeat(10_000);
        let json = format!(r#"{{"deep": {deep}, "huge": 1e999, "bytes": [97], "a": "b"}}"#);
        let fields = Fields::parse(json.as_bytes()).unwrap();
        assert_eq!(
            fields.first_text(&["deep", "huge", "bytes", "a"]).unwrap(),
            "b"
        );
    }

    #[test]
    fn only_an_object_is_accepted() {
        for json in ["", "{", "[]", "null", "\"{}\"", "{} {}"] {
            assert!(Fields::parse(json.as_bytes()).is_err(), "{json}");
        }
        assert!(Fields::parse("\u{feff}{}\r\n".as_bytes()).is_ok());
    }
}
