use std::fs;
use std::path::{Path, PathBuf};

use marquetry_gltf::{Error, Model, OpenOptions};
use serde_json::json;

/// A model in `root/model`, whose one buffer view is the three bytes at `uri`.
fn naming(root: &Path, uri: &str) -> PathBuf {
    let json = json!({
        "asset": { "version": "2.0" },
        "buffers": [{ "uri": uri }, { "uri": uri }],
        "bufferViews": [{ "buffer": 1, "byteLength": 3 }],
    });
    let file = root.join("model/m.gltf");
    fs::create_dir_all(root.join("model/sub dir")).unwrap();
    fs::write(&file, json.to_string()).unwrap();
    file
}

#[test]
fn names_may_be_encoded_or_not() {
    let cases = [
        ("sub%20dir/%C3%A9.bin", "sub dir/é.bin"),
        ("sub dir\\a b.bin", "sub dir/a b.bin"),
        ("./sub dir/../a.bin", "a.bin"),
        ("100%25.bin", "100%25.bin"),
    ];
    for (uri, name) in cases {
        let root = tempfile::tempdir().unwrap();
        let file = naming(root.path(), uri);
        fs::write(file.with_file_name(name), b"abc").unwrap();
        let model = Model::open(&file).unwrap();
        assert_eq!((model.buffer_view(0).unwrap(), model.files().len(), &model.files()[0]), (&b"abc"[..], 2, &file));
    }
}

#[test]
fn data_is_embedded_or_supplied() {
    let root = tempfile::tempdir().unwrap();
    for uri in ["data:application/octet-stream;base64,YWJj", "DATA:;base64,YW\nJjZA", "data:,a%62c"] {
        assert_eq!(Model::open(naming(root.path(), uri)).unwrap().buffer_view(0).unwrap(), b"abc");
    }
    let bytes = fs::read(naming(root.path(), "a%20b.bin")).unwrap();
    assert!(matches!(Model::from_slice(&bytes), Err(Error::NotSupplied { .. })));
    let model = Model::from_slice_with(&bytes, |name| (name == "a b.bin").then_some(b"abc".into())).unwrap();
    assert_eq!(model.buffer_view(0).unwrap(), b"abc");
}

#[test]
fn leaving_the_folder_needs_permission() {
    let root = tempfile::tempdir().unwrap();
    let outside = root.path().join("outside.bin");
    fs::write(&outside, b"abc").unwrap();
    assert!(matches!(Model::open(naming(root.path(), "../absent.bin")), Err(Error::Outside { .. })));

    let address = format!("file:///{}", outside.to_str().unwrap().trim_start_matches('/'));
    let uris = ["../outside.bin", "%2E%2E%5Coutside.bin", outside.to_str().unwrap(), &address];
    #[cfg(unix)]
    std::os::unix::fs::symlink(root.path(), root.path().join("model/link")).unwrap();
    let uris = uris.into_iter().chain(cfg!(unix).then_some("link/outside.bin"));
    let mut options = OpenOptions::default();
    options.allow_outside = true;
    for uri in uris {
        let file = naming(root.path(), uri);
        assert!(matches!(Model::open(&file), Err(Error::Outside { .. })), "{uri}");
        assert_eq!(Model::open_with(&file, &options).unwrap().buffer_view(0).unwrap(), b"abc");
    }
}

#[test]
fn what_cannot_be_read_is_named() {
    let root = tempfile::tempdir().unwrap();
    let refusal = |uri| Model::open(naming(root.path(), uri)).unwrap_err().to_string();
    assert!(refusal("absent.bin").starts_with("buffers[0].uri: cannot read \"absent.bin\""));
    assert!(refusal("sub dir").contains("not a plain file"));
    assert!(refusal("scheme://nowhere.invalid/a.bin").contains("never fetched"));
    fs::write(root.path().join("model/a.bin"), "version https://git-lfs.github.com/spec/v1\n").unwrap();
    assert!(refusal("a.bin").starts_with("buffers[0].uri: \"a.bin\" is a Git LFS pointer"));
}
