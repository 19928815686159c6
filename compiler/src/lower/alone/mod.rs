//! Makes a stage run alone, on made-up inputs, and finds out what those inputs should be.
//!
//! | Module | Job |
//! |---|---|
//! | [`catalogue`] | Lists the variables that the code uses, and the memories that they lie in |
//! | [`records`] | Gives the inputs and outputs their places in two buffers |
//! | [`isolate`] | Makes the code use those places |
//! | [`flow`] | Finds which variables each value depends on |
//! | [`fingerprint`] | Hashes each value by what it computes |
//! | [`goals`] | Adds the code that tells what a run has exercised |

mod catalogue;
mod definitions;
mod fingerprint;
mod flow;
mod goals;
mod isolate;
mod records;

use crate::CompileError;
use crate::interface::alone::{Fed, Interface, Probe};
use crate::interface::reflection::Reflection;
use crate::interface::watch::{Legend, Watch};
use crate::ir::edit::Substitution;
use crate::ir::{Inst, Module};
use crate::opt::{dead_code, inline, promote};
use catalogue::Catalogue;
use fingerprint::Fingerprints;
use flow::Flows;
use records::Records;

/// All that is known of one stage before it runs alone.
pub(crate) struct Survey {
    /// Flat and in SSA form, with a note at the start of each stretch of the source.
    module: Module,
    legend: Legend,
    catalogue: Catalogue,
    records: Records,
    flows: Flows,
}

impl Survey {
    /// `module` must be as a front end gives it for [`Watch::Coverage`].
    pub(crate) fn of(mut module: Module, reflection: &Reflection) -> Result<Survey, CompileError> {
        let legend = super::watch::instrument(&mut module, Watch::Coverage, false);
        // These only show the flow of values. They keep each branch, and each operation as it is.
        for pass in [promote::run, inline::run, promote::run, fold_operations] {
            pass(&mut module);
        }
        dead_code::run(&mut module);
        let records = Records::of(&module, reflection)?;
        let mut catalogue = Catalogue::of(&module, reflection, &records)?;
        let flows = Flows::of(&module, &catalogue);
        flows.note_uses(&module, &mut catalogue.interface.variables);
        Ok(Survey {
            module,
            legend,
            catalogue,
            records,
            flows,
        })
    }

    pub(crate) fn interface(&self) -> &Interface {
        &self.catalogue.interface
    }

    /// A hash of the code, in which each variable is known by the order of its first use.
    pub(crate) fn code(&self) -> u64 {
        let ranks: Vec<u64> = (0..self.interface().variables.len() as u64).collect();
        Fingerprints::of(&self.module, &self.catalogue, &ranks).of_module()
    }

    pub(crate) fn fed(&self) -> Fed {
        self.flows.fed(&self.module)
    }

    /// The goals, and a module that reports them. `ids` has a lasting number for each variable.
    pub(crate) fn probe(&self, ids: &[u64]) -> (Probe, Module) {
        let fingerprints = Fingerprints::of(&self.module, &self.catalogue, ids);
        let (goals, mut module, hits) = goals::add(self, &fingerprints);
        isolate::isolate(&mut module, &self.records, &hits);
        let probe = Probe {
            goals,
            declarations: fingerprints.of_declarations(),
        };
        (probe, module)
    }

    /// Makes a module of the same stage, however it was optimised, run alone.
    pub(crate) fn isolate(&self, module: &mut Module) {
        isolate::isolate(module, &self.records, &[]);
    }
}

/// The optimiser's `fold` would also drop the branches that other constants take.
fn fold_operations(module: &mut Module) -> bool {
    for function in module.functions.values_mut() {
        let (values, mut folded) = (&mut function.values, Substitution::default());
        function.body.walk_mut(&mut |inst| {
            folded.apply_to_inst(inst, values);
            if let Inst::Op(value) = *inst
                && let Some(constant) = values
                    .as_operation(value)
                    .and_then(|it| values.evaluate(it))
            {
                folded.replace(value, values.constant(constant));
            }
        });
        folded.apply_to_block(&mut function.body, values);
    }
    true
}
