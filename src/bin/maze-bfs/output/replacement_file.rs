//! Replaces a file with complete content or not at all.

use std::fs::{self, File};
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

/// Linux's limit for one path lookup.
const MAX_SYMLINK_DEPTH: usize = 40;

/// The new content of `target`, in an unnamed temporary file that no signal can leave behind.
pub(super) struct ReplacementFile {
    content: File,
    target: PathBuf,
}

impl ReplacementFile {
    /// If the absolute `path` is a symbolic link, the link stays and its target is replaced.
    pub(super) fn create(path: PathBuf) -> io::Result<Self> {
        let follow_link = |link: &PathBuf| Some(link.parent()?.join(fs::read_link(link).ok()?));
        let target = std::iter::successors(Some(path), follow_link)
            .take(MAX_SYMLINK_DEPTH)
            .find(|path| !path.is_symlink())
            .ok_or_else(|| io::Error::other("too many levels of symbolic links"))?;
        let content = tempfile::tempfile_in(target.parent().unwrap_or(&target))?;
        Ok(Self { content, target })
    }

    pub(super) fn write_all(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.content.write_all(bytes)
    }

    pub(super) fn commit(self) -> Result<()> {
        self.replace_target().with_context(|| format!("cannot write {}", self.target.display()))
    }

    fn replace_target(&self) -> io::Result<()> {
        if copy_access_rights(&self.target, &self.content).is_err() {
            // Only root can give a file to another owner, and some file systems have no modes.
            return self.overwrite_target();
        }
        let directory = self.target.parent().unwrap_or(&self.target);
        let named_file = tempfile::Builder::new()
            .prefix(".maze-bfs-")
            .make_in(directory, |path| self.link_or_copy(path))?;
        named_file.persist(&self.target).map_err(|failure| failure.error)
    }

    /// Creates a file at `path` with the new content.
    fn link_or_copy(&self, path: &Path) -> io::Result<()> {
        #[cfg(target_os = "linux")]
        {
            use rustix::fs::{AtFlags, CWD, linkat};
            use std::os::fd::AsRawFd;
            sync_file(&self.content)?;
            let descriptor_path = format!("/proc/self/fd/{}", self.content.as_raw_fd());
            if linkat(CWD, descriptor_path, CWD, path, AtFlags::SYMLINK_FOLLOW).is_ok() {
                return Ok(());
            }
        }
        let mut copy = File::create_new(path)?;
        let result = copy_access_rights(&self.target, &copy)
            .and_then(|()| self.copy_content(0, u64::MAX, &mut copy))
            .and_then(|()| sync_file(&copy));
        result.inspect_err(|_| _ = fs::remove_file(path))
    }

    /// Writes into the existing file, which keeps its owner. The bytes past its end are written
    /// first, so a full disk is detected while the old content is intact.
    fn overwrite_target(&self) -> io::Result<()> {
        let mut target = File::options().write(true).open(&self.target)?;
        let old_size = target.metadata()?.len();
        self.copy_content(old_size, u64::MAX, &mut target)
            .inspect_err(|_| _ = target.set_len(old_size))?;
        self.copy_content(0, old_size, &mut target)?;
        target.set_len(self.content.metadata()?.len())?;
        sync_file(&target)
    }

    /// Copies up to `max_size` bytes at `offset` to the same offset in `destination`.
    fn copy_content(&self, offset: u64, max_size: u64, destination: &mut File) -> io::Result<()> {
        let mut content = &self.content;
        content.seek(SeekFrom::Start(offset))?;
        destination.seek(SeekFrom::Start(offset))?;
        io::copy(&mut content.take(max_size), destination).map(|_| ())
    }
}

/// Flushes `file` to its disk, unless the file system does not support that.
fn sync_file(file: &File) -> io::Result<()> {
    // On macOS `sync_all` is F_FULLFSYNC, which SMB volumes reject with ENOTSUP and FUSE with EINVAL.
    const APPLE_ENOTSUP: i32 = 45;
    let is_unsupported = |error: &io::Error| {
        matches!(error.kind(), io::ErrorKind::Unsupported | io::ErrorKind::InvalidInput)
            || cfg!(target_vendor = "apple") && error.raw_os_error() == Some(APPLE_ENOTSUP)
    };
    file.sync_all().or_else(|error| if is_unsupported(&error) { Ok(()) } else { Err(error) })
}

/// Gives `new_file` the owner, group and permissions of `old_path`, if that exists.
#[cfg(unix)]
fn copy_access_rights(old_path: &Path, new_file: &File) -> io::Result<()> {
    use std::os::unix::fs::{MetadataExt, PermissionsExt, fchown};

    let Ok(old) = fs::metadata(old_path) else { return Ok(()) };
    fchown(new_file, Some(old.uid()), Some(old.gid()))?;
    // With an ACL the group bits are its mask, so copying only the mode would widen access.
    #[cfg(target_os = "linux")]
    {
        use rustix::fs::{XattrFlags, fremovexattr, fsetxattr, getxattr};
        const ACL_ATTRIBUTE: &str = "system.posix_acl_access";
        let mut acl = vec![0; 1 << 16];
        match getxattr(old_path, ACL_ATTRIBUTE, &mut acl[..]) {
            Ok(size) => fsetxattr(new_file, ACL_ATTRIBUTE, &acl[..size], XattrFlags::empty())?,
            Err(_) => _ = fremovexattr(new_file, ACL_ATTRIBUTE),
        }
    }
    // The setuid and setgid bits were granted to the old content.
    new_file.set_permissions(fs::Permissions::from_mode(old.mode() & 0o777))
}

/// On Windows a new file inherits its directory's ACL, and `old_path` is not read-only.
#[cfg(not(unix))]
fn copy_access_rights(_old_path: &Path, _new_file: &File) -> io::Result<()> {
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn overwriting_shrinks_or_extends_the_target() {
        let directory = tempfile::tempdir().unwrap();
        let target = directory.path().join("result");
        for content in ["", "new", "1234567", "longer than the old content"] {
            fs::write(&target, "content").unwrap();
            let mut file = ReplacementFile::create(target.clone()).unwrap();
            file.write_all(content.as_bytes()).unwrap();
            file.overwrite_target().unwrap();
            assert_eq!(fs::read_to_string(&target).unwrap(), content);
        }
    }
}
