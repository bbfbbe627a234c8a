//! Several relations on one column. Only the two ends of a range go together, or several `CONTAINS`.

use super::{Restriction, Restrictions, Test, refusals};
use crate::error::{Error, Result};
use crate::schema::{Column, ColumnKind};

impl<'t> Restrictions<'t> {
    pub(super) fn add(&mut self, mut new: Restriction<'t>) -> Result<()> {
        let (first, is_slice) = (new.first(), new.is_slice());
        let may_be_out_of_order = first.kind != ColumnKind::Clustering
            || self.purpose.allows_filtering()
            || self.has_index_for(&new);
        let last = self.on_clustering().last().map(|last| (last.first(), last.is_slice()));

        while let Some(place) = self.list.iter().position(|old| old.columns.iter().any(|own| new.covers(own)))
        {
            new = merge(self.list.remove(place), new, false)?;
        }
        let rank = |restriction: &Restriction| (restriction.first().kind, restriction.first().position);
        let place = self.list.partition_point(|old| rank(old) < rank(&new));
        self.list.insert(place, new);

        match last.filter(|_| !may_be_out_of_order) {
            Some((last, true)) if first.position > last.position => {
                Err(refusals::after_slice("Clustering", first, last, self))
            }
            Some((last, _)) if is_slice && first.position < last.position => {
                let later = self.on_clustering().iter().flat_map(|own| own.columns);
                let next =
                    later.filter(|column| column.position > first.position).min_by_key(|own| own.position);
                Err(refusals::after_slice("PRIMARY KEY", next.unwrap_or(last), first, self))
            }
            _ => Ok(()),
        }
    }
}

/// Joins two restrictions that share a column.
pub(super) fn merge<'t>(
    old: Restriction<'t>,
    new: Restriction<'t>,
    on_token: bool,
) -> Result<Restriction<'t>> {
    let shared: Vec<&Column> = old.columns.iter().filter(|column| new.covers(column)).collect();
    let names: Vec<&str> = shared.iter().map(|column| column.name.as_str()).collect();
    let names = names.join(if on_token { ", " } else { " ," });
    let first = [old.first(), new.first()];

    let test = match (old.test, new.test) {
        (Test::Slice(_), Test::Slice(_)) if first[0].id != first[1].id => {
            let later = &first[usize::from(first[0].position < first[1].position)].name;
            let rule = "cannot be restricted by two inequalities not starting with the same column";
            return Err(Error::invalid(format!("Column \"{later}\" {rule}")).hint(
                "The two ends of a range of rows must both be counted from the same clustering column.",
            ));
        }
        (Test::Slice(mut edges), Test::Slice(more)) => {
            let twice = |lower| edges.iter().chain(&more).filter(|edge| edge.is_lower() == lower).count() > 1;
            if twice(true) || twice(false) {
                let end = if twice(true) { "start" } else { "end" };
                let message = format!("More than one restriction was found for the {end} bound on {names}");
                return Err(
                    Error::invalid(message).hint("A range has one start and one end. Keep the tighter.")
                );
            }
            edges.extend(more);
            Test::Slice(edges)
        }
        (Test::Contains(mut members), Test::Contains(more)) => {
            members.extend(more);
            Test::Contains(members)
        }
        (test, _) => return Err(conflict(&test, &names, on_token)),
    };
    let columns = if new.columns.len() > old.columns.len() { new.columns } else { old.columns };
    Ok(Restriction { columns, is_tuple: old.is_tuple || new.is_tuple, test, span: new.span })
}

fn conflict(earlier: &Test, names: &str, on_token: bool) -> Error {
    let only_once =
        |what| format!("{names} cannot be restricted by more than one relation if it includes {what}");
    let message = match earlier {
        Test::Equal(_) | Test::Nearest => only_once("an Equal"),
        Test::In(_) => only_once("a IN"),
        Test::Slice(_) => {
            let noun = if on_token { "Columns" } else { "Column" };
            format!("{noun} \"{names}\" cannot be restricted by both an equality and an inequality relation")
        }
        Test::Contains(_) => format!(
            "Collection column {names} can only be restricted by CONTAINS, CONTAINS KEY, or map-entry equality"
        ),
    };
    Error::invalid(message).hint(
        "All relations must hold at once, so a column takes one =, one IN, or the two ends of a range. CQL has no \
         OR: for \"this or that\", write IN (this, that).",
    )
}
