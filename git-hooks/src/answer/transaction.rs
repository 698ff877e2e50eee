//! `reference-transaction`: judging a branch that git is creating.

use anyhow::Result;
use branchrule_engine::bstr::ByteSlice;
use branchrule_engine::name::{BranchName, RefName};
use branchrule_engine::rename::advice::rename_command;
use branchrule_engine::repo::{RefValue, Repo, fetch_head};
use branchrule_engine::rule::OnCreate;
use branchrule_engine::suggest::Suggestion;
use branchrule_engine::text::{command_line, matches_glob};
use branchrule_engine::verdict::{Facts, Gate, Verdict, judge};
use gix::ObjectId;

use super::call::Call;
use super::caller::Caller;
use super::input::{Creation, creations, deletions};
use super::message::{HookMessage, NameAdvice, orca_setting};
use super::on_create::{CreationResponse, CreationStage, respond};

/// Where Orca puts a request's head. It fetches the base next, so `FETCH_HEAD` no longer has it.
const ORCAS_REQUEST_FOLDERS: &[&str] = &["refs/orca/pull/", "refs/orca/merge-requests/"];

/// Only in the state `prepared` can a hook stop a transaction and see the refs' real names. A
/// deletion may be the first half of a rename.
pub(super) fn may_matter(call: &Call<'_>) -> bool {
    call.args.first().is_some_and(|state| state == "prepared")
        && (creations(call.input).next().is_some() || deletions(call.input).next().is_some())
}

pub(super) fn prepared(call: &Call<'_>, repo: &Repo, message: &mut HookMessage<'_>) -> Result<()> {
    let mut at_fault = Vec::new();
    for creation in creations(call.input) {
        let verdict = judge(&creation.name, Gate::Created, repo)?;
        if !verdict.passes() {
            at_fault.push((creation, verdict));
        }
    }
    if at_fault.is_empty() {
        return Ok(());
    }
    let transaction = FaultyTransaction {
        call,
        repo,
        caller: Caller::find(),
    };
    let request_heads = transaction.request_heads()?;
    for (creation, verdict) in at_fault {
        if transaction.chooses(&creation.name) && !request_heads.contains(&creation.tip) {
            transaction.deal_with(&creation, verdict, message)?;
        } else {
            log::debug!("nobody here chose '{}'", creation.name);
        }
    }
    Ok(())
}

/// A transaction with a bad name in it.
struct FaultyTransaction<'a> {
    call: &'a Call<'a>,
    repo: &'a Repo,
    caller: Option<Caller>,
}

impl FaultyTransaction<'_> {
    /// Whether someone here chose the name, rather than a clone or a fetch bringing it along.
    fn chooses(&self, name: &BranchName) -> bool {
        let Some(Caller { nearest: git, .. }) = &self.caller else {
            return true;
        };
        match git.subcommand.as_str() {
            "clone" | "init" => false,
            // Refspecs on stdin or in the config are a tool's or a mirror's.
            "fetch" => {
                let chosen = git
                    .action()
                    .map(|action| action.chosen_names())
                    .unwrap_or_default();
                chosen
                    .iter()
                    .filter_map(|pattern| pattern.known())
                    .any(|pattern| {
                        pattern == name
                            || pattern.as_bstr().contains_str("*") && matches_glob(pattern, name)
                    })
            }
            _ => true,
        }
    }

    /// The heads of the pull requests that were just fetched.
    fn request_heads(&self) -> Result<Vec<ObjectId>> {
        let mut heads = fetch_head::request_heads(self.repo)?;
        if self.is_by_an_app() {
            for folder in ORCAS_REQUEST_FOLDERS {
                for (_, value) in self.repo.list(&RefName::new(*folder))? {
                    if let RefValue::Id(id) = value {
                        heads.push(id);
                    }
                }
            }
        }
        Ok(heads)
    }

    /// Whether an app is making a worktree, and so will go on to use the name.
    fn is_by_an_app(&self) -> bool {
        let Some(caller) = &self.caller else {
            return false;
        };
        match caller.command.subcommand.as_str() {
            "worktree" => !self.call.on_terminal,
            "checkout" => self.repo.is_linked_worktree() && caller.has_no_track_before_the_name(),
            _ => false,
        }
    }

    fn deal_with(
        &self,
        creation: &Creation,
        verdict: Verdict,
        message: &mut HookMessage<'_>,
    ) -> Result<()> {
        let name = &creation.name;
        let starts_at_head = self.repo.head_commit()? == Some(creation.tip);
        let stage = CreationStage::of(self.caller.as_ref(), starts_at_head);
        let rule = self.repo.rule();
        // Until the rule file is mended, nobody knows which names it would let by.
        let setting = rule.map_or(OnCreate::Refuse, |rule| rule.file().on_create);
        let response = respond(setting, stage, self.is_by_an_app());
        log::debug!("'{name}': {stage:?} under {setting:?}, so {response:?}");

        let mut advice = NameAdvice::default();
        if message.wants_advice(&verdict) {
            advice = self.advice_for(creation, response)?;
        }
        match response {
            CreationResponse::Warn => message.warn(name, verdict, advice),
            CreationResponse::Refuse => message.refuse(name, verdict, advice),
        }
        Ok(())
    }

    fn advice_for(&self, creation: &Creation, response: CreationResponse) -> Result<NameAdvice> {
        let name = &creation.name;
        let suggestion = self.repo.suggestion(&name.to_str_lossy(), Some(name))?;
        let mut advice = match (response, &suggestion) {
            (CreationResponse::Refuse, _) => {
                NameAdvice::to_run(&suggestion, |new| self.command_for(creation, new))
            }
            (CreationResponse::Warn, Suggestion::Name(_)) => {
                let advice = NameAdvice::to_run(&suggestion, |_| rename_command(name, &[]));
                return Ok(advice.saying(suggestion));
            }
            (CreationResponse::Warn, _) => return Ok(NameAdvice::to_rename(name, &suggestion)),
        };
        let caller = self.caller.as_ref();
        if self.is_by_an_app() && caller.is_some_and(Caller::has_no_track_before_the_name) {
            let setting = orca_setting(self.repo.required_rule()?);
            advice.notes.push(format!("In Orca, set {setting}."));
        }
        Ok(advice)
    }

    /// The command that creates the branch under another name.
    fn command_for(&self, creation: &Creation, new: &BranchName) -> String {
        let caller = self.caller.as_ref();
        match caller.and_then(|caller| caller.with_other_name(&creation.name, new)) {
            Some(argv) => command_line(argv),
            None => command_line(["git", "branch", &new.to_string(), &creation.tip.to_string()]),
        }
    }
}
