use bytes::Bytes;
use shopwright_protocol::Result;

use super::{assert_refused, unique};
use crate::Blobs;

pub async fn blobs(blobs: &dyn Blobs) -> Result<()> {
    let root = unique("blobs");
    let names = ["a", "a/b", "a/c/d é+#?", "ab/c"].map(|name| format!("{root}/{name}"));
    assert_eq!(blobs.get(&names[0]).await?, None);

    for bytes in [Bytes::new(), Bytes::from_iter((0..=255).cycle().take(300_000))] {
        for name in &names {
            blobs.put(name, bytes.clone()).await?;
            assert!(blobs.get(name).await? == Some(bytes.clone()), "{name} changed");
        }
    }

    for prefix in ["a", "a/", "never/written"] {
        blobs.delete_prefix(&format!("{root}/{prefix}")).await?;
        for (name, kept) in names.iter().zip([true, false, false, true]) {
            assert_eq!(blobs.get(name).await?.is_some(), kept, "{name} after deleting {prefix}");
        }
    }

    for name in ["", "/", "/a", "a//b", "a/../b", "a\\b", "a\nb"] {
        assert_refused(blobs.put(name, Bytes::new()).await, "bad_blob_name");
        assert_refused(blobs.get(name).await, "bad_blob_name");
        assert_refused(blobs.delete_prefix(name).await, "bad_blob_name");
    }
    Ok(())
}
