//! The project that a call works in.

use anyhow::{Context, Result};
use camino::Utf8Path;

use crate::commands::Call;
use crate::project::{ProjectPath, checkouts, paths};

/// Desktop clients start servers in `/` or the home folder, which nobody means as a project. This
/// folder, which does not exist, then stands for one, so that nothing is walked or read.
pub const NO_PROJECT: &str = ".no-project";

/// A call in the project that `folder` is in, else in that folder itself.
pub fn open(folder: &Utf8Path) -> Call<'static> {
    let is_home = std::env::home_dir().is_some_and(|home| home == folder.as_std_path());
    let is_meant = !is_home && folder.parent().is_some();
    let fallback = if is_meant { folder.to_owned() } else { folder.join(NO_PROJECT) };
    Call::of_agent(crate::dialects::snapshot().project_of(folder).unwrap_or(fallback))
}

/// Moves `call` to the folder `written`, in whichever worktree of its repository holds that.
pub fn move_to(call: &mut Call, written: &str) -> Result<()> {
    let folder = paths::real_path(&ProjectPath::new(&call.project, written));
    let folder = folder.with_context(|| format!("there is no file or folder `{written}`"))?;
    let (all, real) = (checkouts::around(&call.project), paths::real_path(&call.project));
    let top = all.iter().filter(|top| folder.starts_with(top)).max();
    let mut below = written.to_owned();
    if let Some(((top, own), real)) = top.zip(all.first()).zip(real) {
        let project = paths::join(top, paths::relative(&real, own));
        below = if project.starts_with(&folder) {
            ".".into()
        } else {
            paths::relative(&folder, &project)
        };
        if top != own {
            *call = Call::of_agent(project);
        }
    }
    call.folder = call.path(&below)?;
    call.at = call.folder.clone();
    Ok(())
}
