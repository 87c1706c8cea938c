//! What a save does to the file that is there.

use std::fs;
use std::io::{self, ErrorKind};

use tempfile::TempDir;
use waymark::files;

use crate::formats::sample;

#[test]
fn a_write_that_fails_halfway_leaves_the_old_file_and_no_other() {
    let folder = TempDir::new().unwrap();
    let path = folder.path().join("mesh.bin");
    fs::write(&path, "old").unwrap();
    let failed = files::write_with(&path, |file| {
        file.write_all(b"half")?;
        Err::<(), io::Error>(ErrorKind::StorageFull.into())
    });
    assert_eq!(failed.unwrap_err().kind(), ErrorKind::StorageFull);
    assert_eq!(fs::read(&path).unwrap(), b"old");
    assert_eq!(folder.path().read_dir().unwrap().count(), 1);
}

#[test]
#[cfg(unix)]
fn a_save_keeps_the_mode_and_goes_through_a_link_to_a_file_that_is_yet_to_be() {
    use std::os::unix::fs::{PermissionsExt, symlink};

    let folder = TempDir::new().unwrap();
    let [link, real] = ["link.bin", "real.bin"].map(|name| folder.path().join(name));
    symlink("real.bin", &link).unwrap();
    sample().save_to_binary(&link).unwrap();
    assert!(link.is_symlink());
    assert_eq!(fs::read(&real).unwrap(), sample().to_binary_bytes().unwrap());

    fs::set_permissions(&real, fs::Permissions::from_mode(0o600)).unwrap();
    sample().save_to_binary(&link).unwrap();
    assert_eq!(fs::metadata(&real).unwrap().permissions().mode() & 0o777, 0o600);
}
