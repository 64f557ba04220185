//! Reads the source, and holds it to its layout: no circles of imports, layers in order, and no crowded folder.
#![allow(clippy::unwrap_used)]

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use syn::visit::{self, Visit};
use syn::{Item, UseTree};

const MOST_ENTRIES: usize = 20;

/// Each crate's modules, from the bottom up. A module imports only from those before it.
const LAYERS: [(&str, &str); 2] = [
    ("crates/engine", "error prelude base execute judge observe intake author recover admin engine"),
    (
        "crates/journal",
        "error db prelude folder tables cluster search queries catalog key_values idempotency traffic runs intake recovery privacy \
         upkeep journal",
    ),
];

/// Two modules side by side count with all that is inside them. A module and those inside it may use each other, as
/// that is how one type's methods are spread over several files.
#[test]
fn no_modules_import_each_other_in_a_circle() {
    let mut circles = Vec::new();
    for folder in crates() {
        let imports = Crate::read(&folder).imports();
        let is_in_a_circle = |(from, to): &&(Name, Name)| leads_to(&imports, to, from, &mut BTreeSet::new());
        let show = |(from, to): &(Name, Name)| format!("{}: {} → {}", shown(&folder), from.join("::"), to.join("::"));
        circles.extend(imports.iter().filter(is_in_a_circle).map(show));
    }
    assert!(circles.is_empty(), "these imports form circles:\n{}", circles.join("\n"));
}

#[test]
fn a_layer_imports_only_from_below() {
    for (folder, layers) in LAYERS {
        let height = |module: &String| {
            let found = layers.split(' ').position(|layer| layer == module);
            found.unwrap_or_else(|| panic!("give {module} of {folder} its place in LAYERS"))
        };
        for (from, to) in Crate::read(&root().join(folder)).imports() {
            if let ([from], [to]) = (&from[..], &to[..]) {
                assert!(height(to) < height(from), "in {folder}, {from} imports from {to}, which is above it");
            }
        }
    }
}

#[test]
fn no_source_folder_is_crowded() {
    let sources = crates().into_iter().flat_map(|folder| [folder.join("src"), folder.join("tests")]);
    let (mut folders, mut crowded) = (Vec::from_iter(sources.chain([root().join("ui/src")])), Vec::new());
    while let Some(folder) = folders.pop() {
        let inside = entries(&folder);
        crowded.extend((inside.len() > MOST_ENTRIES).then(|| format!("{} has {}", shown(&folder), inside.len())));
        folders.extend(inside);
    }
    assert!(crowded.is_empty(), "a folder has at most {MOST_ENTRIES} entries:\n{}", crowded.join("\n"));
}

fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).ancestors().nth(2).unwrap()
}

fn shown(path: &Path) -> String {
    path.strip_prefix(root()).unwrap().display().to_string()
}

/// None, for anything but a folder.
fn entries(folder: &Path) -> Vec<PathBuf> {
    fs::read_dir(folder).into_iter().flatten().map(|entry| entry.unwrap().path()).collect()
}

fn crates() -> Vec<PathBuf> {
    [entries(&root().join("crates")), vec![root().join("src-tauri"), root().join("tests")]].concat()
}

fn leads_to<'a>(imports: &'a BTreeSet<(Name, Name)>, at: &'a Name, end: &Name, seen: &mut BTreeSet<&'a Name>) -> bool {
    let mut next = imports.iter().filter(|(from, _)| from == at);
    at == end || (seen.insert(at) && next.any(|(_, to)| leads_to(imports, to, end, seen)))
}

/// A path, in its parts. That of a module leaves out `crate`.
type Name = Vec<String>;

#[derive(Default)]
struct Crate(BTreeMap<Name, Module>);

#[derive(Default)]
struct Module {
    defines: BTreeSet<String>,
    /// What each name that it imports stands for.
    uses: BTreeMap<String, Name>,
    globs: Vec<Name>,
    /// Every path in it.
    paths: Vec<Name>,
}

impl Crate {
    fn read(folder: &Path) -> Self {
        let (mut read, mut waiting) = (Self::default(), vec![folder.join("src")]);
        while let Some(path) = waiting.pop() {
            waiting.extend(entries(&path));
            if path.extension().is_some_and(|extension| extension == "rs") {
                let stem = path.strip_prefix(folder.join("src")).unwrap().with_extension("");
                let mut name: Name = stem.iter().map(|part| part.to_string_lossy().into_owned()).collect();
                name.pop_if(|last| ["lib", "main", "mod"].contains(&last.as_str()));
                let file = syn::parse_file(&fs::read_to_string(&path).unwrap()).unwrap();
                read.0.entry(name).or_default().visit_file(&file);
            }
        }
        read
    }

    /// Each as the two modules, side by side, that hold the importer and what it imports.
    fn imports(&self) -> BTreeSet<(Name, Name)> {
        let mut imports = BTreeSet::new();
        for (from, module) in &self.0 {
            for to in module.paths.iter().filter_map(|path| self.home_of(from, path, 0)) {
                let fork = from.iter().zip(&to).position(|(one, other)| one != other);
                imports.extend(fork.map(|fork| (from[..=fork].to_vec(), to[..=fork].to_vec())));
            }
        }
        imports
    }

    /// The module that defines what a path names, through any re-exports. `None` for what is another crate's.
    fn home_of(&self, at: &[String], path: &[String], hops: u32) -> Option<Name> {
        let Some((first, rest)) = path.split_first() else { return Some(at.to_vec()) };
        let (module, child) = (self.0.get(at)?, [at, &path[..1]].concat());
        let through = |import: &Name, rest: &[String]| {
            // Globs can lead in circles of their own.
            (hops < 4).then(|| self.home_of(at, &[import, rest].concat(), hops + 1))?
        };
        match first.as_str() {
            "crate" => self.home_of(&[], rest, hops),
            "self" => self.home_of(at, rest, hops),
            "super" => self.home_of(at.split_last()?.1, rest, hops),
            _ if self.0.contains_key(&child) => self.home_of(&child, rest, hops),
            _ if module.defines.contains(first) => Some(at.to_vec()),
            _ => match module.uses.get(first) {
                Some(import) => through(import, rest),
                None => module.globs.iter().filter(|glob| glob[0] != *first).find_map(|glob| through(glob, path)),
            },
        }
    }
}

impl Module {
    fn import(&mut self, before: &[String], tree: &UseTree) {
        let with = |part: &syn::Ident| [before, &[part.to_string()]].concat();
        let (name, path) = match tree {
            UseTree::Path(path) => return self.import(&with(&path.ident), &path.tree),
            UseTree::Group(group) => return group.items.iter().for_each(|tree| self.import(before, tree)),
            UseTree::Glob(_) => {
                self.paths.push(before.to_vec());
                return self.globs.push(before.to_vec());
            }
            UseTree::Name(name) if name.ident == "self" => (before.last().unwrap().clone(), before.to_vec()),
            UseTree::Name(name) => (name.ident.to_string(), with(&name.ident)),
            UseTree::Rename(rename) => (rename.rename.to_string(), with(&rename.ident)),
        };
        self.paths.push(path.clone());
        self.uses.insert(name, path);
    }
}

impl Visit<'_> for Module {
    fn visit_item(&mut self, item: &Item) {
        let defined = match item {
            Item::Use(import) => return self.import(&[], &import.tree),
            // One that is written inline holds tests.
            Item::Mod(_) => return,
            Item::Const(it) => Some(&it.ident),
            Item::Enum(it) => Some(&it.ident),
            Item::Fn(it) => Some(&it.sig.ident),
            Item::Macro(it) => it.ident.as_ref(),
            Item::Static(it) => Some(&it.ident),
            Item::Struct(it) => Some(&it.ident),
            Item::Trait(it) => Some(&it.ident),
            Item::Type(it) => Some(&it.ident),
            _ => None,
        };
        self.defines.extend(defined.map(ToString::to_string));
        visit::visit_item(self, item);
    }

    fn visit_path(&mut self, path: &syn::Path) {
        // A single word may be a variable.
        if path.segments.len() > 1 {
            self.paths.push(path.segments.iter().map(|part| part.ident.to_string()).collect());
        }
        visit::visit_path(self, path);
    }
}
