//! The files that `test` writes its results to.

use crate::{
    examples::{self, Tested, Verdict},
    rdf::read::Format,
    support::error::{At, Error, Result},
    view::{html, junit},
};
use std::path::{Path, PathBuf};

pub struct Reports {
    pub junit: Option<PathBuf>,
    pub html: Option<PathBuf>,
    /// What was run, in words.
    pub subject: String,
}

impl Reports {
    /// Call it before the work. `inputs` are all the paths that the run was given.
    pub fn check(&self, inputs: &[PathBuf]) -> Result<()> {
        let whole = |file: &Option<PathBuf>| file.as_deref().map(std::path::absolute).transpose();
        if self.junit.is_some() && whole(&self.junit)? == whole(&self.html)? {
            return Err(Error::input("--junit and --html name the same file"));
        }
        for (flag, file) in [("--junit", &self.junit), ("--html", &self.html)] {
            file.iter()
                .try_for_each(|file| check_report(file, inputs).at(format_args!("{flag} {}", file.display())))?;
        }
        Ok(())
    }

    pub fn write(&self, tested: &Result<Tested>, warnings: &[String]) -> Result<()> {
        if let Some(file) = &self.junit {
            let mut xml = Vec::new();
            match tested {
                Ok(tested) => junit::of_test(tested, &mut xml)?,
                Err(error) => junit::of_error(error, warnings, &mut xml)?,
            }
            std::fs::write(file, xml).at(file.display())?;
        }
        if let Some(file) = &self.html {
            let mut report = match tested {
                Ok(tested) => html::of_test(tested),
                Err(error) => html::of_error(error, warnings),
            };
            report.subject.clone_from(&self.subject);
            let mut page = Vec::new();
            report.write(&mut page)?;
            std::fs::write(file, page).at(file.display())?;
        }
        Ok(())
    }
}

/// Refuses to put a report in the place of an input or of any RDF file.
fn check_report(file: &Path, inputs: &[PathBuf]) -> Result<()> {
    let real = file.canonicalize().unwrap_or_else(|_| file.to_owned());
    if inputs.iter().any(|input| input.canonicalize().is_ok_and(|input| input == real && input.is_file())) {
        return Err(Error::input("the report would replace an input").hint("give it a file of its own"));
    }
    let is_example = file.is_file() && Verdict::of_name(file).is_some() && Format::of_path(file).is_some();
    if is_example || examples::is_rdf(file, false) || examples::is_rdf(&real, true) {
        return Err(Error::input("this names an RDF file").hint("give the report a file of its own"));
    }
    Ok(())
}
