//! An order of the steps that respects every `after`.

use std::slice;

use super::links::LinkTable;

/// Steps that each must come after the next, and the last after the first.
pub struct Cycle {
    pub steps: Vec<usize>,
}

#[derive(Clone, Copy, PartialEq)]
enum VisitState {
    Unseen,
    /// It waits for steps that it needs.
    OnPath,
    Placed,
}

/// A step on the path of the search.
struct StepOnPath<'a> {
    step: usize,
    /// The steps that it needs and that have not been looked at yet.
    needs: slice::Iter<'a, usize>,
}

/// Every step after those that it needs, and otherwise as listed.
///
/// This is a depth-first search with a stack of its own, since a chain may be a million steps long.
pub fn dependency_order(step_count: usize, links: &LinkTable) -> Result<Vec<usize>, Cycle> {
    let visit = |step: usize| StepOnPath { step, needs: links.of_step(step).after.iter() };
    let mut marks = vec![VisitState::Unseen; step_count];
    let mut order = Vec::with_capacity(step_count);
    let mut path = Vec::new();
    for root in 0..step_count {
        if marks[root] == VisitState::Unseen {
            marks[root] = VisitState::OnPath;
            path.push(visit(root));
        }
        while let Some(current) = path.last_mut() {
            let Some(&needed) = current.needs.next() else {
                marks[current.step] = VisitState::Placed;
                order.push(current.step);
                path.pop();
                continue;
            };
            match marks[needed] {
                VisitState::Unseen => {
                    marks[needed] = VisitState::OnPath;
                    path.push(visit(needed));
                }
                VisitState::OnPath => {
                    let steps = path.iter().map(|visit| visit.step).skip_while(|&step| step != needed);
                    return Err(Cycle { steps: steps.collect() });
                }
                VisitState::Placed => {}
            }
        }
    }
    Ok(order)
}
