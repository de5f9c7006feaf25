//! Puts each MIPS instruction through the checks.

use mariner_runtime::Ending;
use mariner_runtime::image::{Image, MipsProgram};
use mariner_runtime::mips::{Machine, Service};

use super::files;
use super::finding::Finding;
use super::frames::Frames;
use super::plan::{Plan, Plans};
use super::values::Values;
use crate::source::Source;

pub(super) struct MipsChecks {
    pub values: Values,
    frames: Frames,
    plans: Plans,
    /// What `before` leaves for `after`.
    plan: Option<Plan>,
}

impl MipsChecks {
    pub fn new(source: &Source, program: &MipsProgram, machine: &Machine) -> Self {
        let (values, frames) = (Values::new(source, program, machine), Frames::new(program));
        Self { values, frames, plans: Plans::new(program), plan: None }
    }

    pub fn before(&mut self, machine: &Machine, findings: &mut Vec<Finding>) {
        self.plan = self.plans.next(machine, &self.values.bounds, &self.frames.procedures).copied();
        if let Some(plan) = &self.plan {
            self.values.before(machine, plan, findings);
        }
    }

    /// For an instruction that has not ended the run.
    pub fn after(&mut self, image: &Image, machine: &Machine, findings: &mut Vec<Finding>) {
        if let Some(plan) = &self.plan {
            follow(&mut self.values, &mut self.frames, image, machine, plan, findings);
        }
    }

    /// Runs instructions between `before` and `after`, until there is a finding or a read waits.
    pub fn run(
        &mut self,
        image: &Image,
        machine: &mut Machine,
        until_steps: u64,
        findings: &mut Vec<Finding>,
    ) -> Option<Ending> {
        while machine.steps < until_steps {
            let plan = self.plans.next(machine, &self.values.bounds, &self.frames.procedures);
            if let Some(plan) = plan {
                self.values.before(machine, plan, findings);
            }
            if let Some(ending) = machine.run(machine.steps + 1, |_| false) {
                return Some(ending);
            }
            if let Some(plan) = plan {
                follow(&mut self.values, &mut self.frames, image, machine, plan, findings);
            }
            if !findings.is_empty() || machine.host.is_waiting() {
                break;
            }
        }
        None
    }
}

/// Takes in what the instruction has done.
#[inline(always)]
fn follow(
    values: &mut Values,
    frames: &mut Frames,
    image: &Image,
    machine: &Machine,
    plan: &Plan,
    findings: &mut Vec<Finding>,
) {
    values.after(machine, plan, findings);
    if values.service == Some(Service::Open) {
        findings.extend(files::misplaced(image, machine, plan.pc));
    }
    frames.after(machine, plan, &mut values.shadow, findings);
}
