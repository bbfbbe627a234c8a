//! How `engine.js` gives files to the engine, and takes them back.

use std::rc::Rc;

use wasm_bindgen::prelude::*;

use super::Cluster;
use crate::Bytes;
use crate::shell::files;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(typescript_type = "object")]
    pub type Disk;

    #[wasm_bindgen(method, catch)]
    fn find(this: &Disk, path: &str) -> Result<Option<String>, Thrown>;

    #[wasm_bindgen(method, catch)]
    fn read(this: &Disk, path: &str) -> Result<Vec<u8>, Thrown>;

    #[wasm_bindgen(method, catch)]
    fn write(this: &Disk, path: &str, bytes: Box<[u8]>) -> Result<String, Thrown>;

    type Thrown;

    #[wasm_bindgen(js_name = String)]
    fn words_of(thrown: Thrown) -> String;
}

fn reason(thrown: Thrown) -> String {
    words_of(thrown).trim_start_matches("Error: ").to_owned()
}

impl files::Disk for Disk {
    fn read(&self, path: &str) -> Result<Option<(String, Vec<u8>)>, String> {
        let Some(found) = self.find(path).map_err(reason)? else { return Ok(None) };
        Disk::read(self, &found).map(|bytes| Some((found, bytes))).map_err(reason)
    }

    fn write(&self, path: &str, bytes: &[u8]) -> Result<String, String> {
        Disk::write(self, path, bytes.into()).map_err(reason)
    }
}

#[wasm_bindgen]
impl Cluster {
    #[wasm_bindgen(js_name = connectDisk)]
    pub fn connect_disk(&mut self, disk: Disk) {
        self.0.connect_disk(Rc::new(disk));
    }

    #[wasm_bindgen(js_name = addFile)]
    pub fn add_file(&mut self, name: String, bytes: &[u8]) {
        self.0.files.insert(name, Bytes::new(bytes));
    }

    pub fn file(&self, path: &str) -> Option<Vec<u8>> {
        files::given(&self.0.files, path).ok()?.map(|(_, bytes)| bytes.to_vec())
    }
}
