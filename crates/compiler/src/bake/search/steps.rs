//! The merges that could be made, ranked by their estimated growth for each draw that they save.

use std::{
    cmp::Reverse,
    collections::{BTreeMap, BTreeSet, BinaryHeap, HashMap, HashSet},
};

use super::limit::GrowthLimit;
use crate::{
    bake::{
        atlas::{Estimate, Estimator},
        meshes::{Batch, Joining},
        plan,
        reasons::Refusal,
        source::SourceModel,
        source_file::SourceFile,
    },
    model::Unions,
};

/// Within a batch, a member is paired with this many of those most like it, so that pairs do not grow as a square.
const NEIGHBOURS: usize = 16;

#[derive(Clone, Copy)]
pub(super) enum MergeStep {
    /// Two members share an atlas, with all that already share one with either.
    Merge(usize, usize),
    /// A mesh may be joined this far.
    Join(usize, Joining),
}

/// Growth for each draw saved, rounded so that trifles tie. Lower goes first.
pub(super) type Price = u64;

fn price(limit: &GrowthLimit, growth: Estimate, draws_saved: f64) -> Price {
    (1024.0 * limit.share(growth) / draws_saved) as Price
}

/// The merges of materials that were turned down.
#[derive(Default)]
pub(in crate::bake) struct Refusals {
    /// The members of each atlas that was refused.
    atlases: HashSet<Vec<usize>>,
    /// The two members whose merge asked for it, in the order of the refusals.
    pub(in crate::bake) pairs: Vec<([usize; 2], Refusal)>,
}

impl Refusals {
    pub(super) fn add(&mut self, pair: [usize; 2], members: Vec<usize>, refusal: Refusal) {
        self.atlases.insert(members);
        self.pairs.push((pair, refusal));
    }
}

/// What joining a mesh with those of other nodes saves and costs.
#[derive(Clone, Copy, Default)]
pub(super) struct MeshJoin {
    joins_primitives: bool,
    draws_saved: f64,
    /// Joining copies the vertices that several draws share, and stores moved vertices as floats.
    pub(super) added_bytes: f64,
    /// The joints and weights that its vertices gain in skinned batches.
    skin_bytes: f64,
}

/// By mesh, for the batches that merging everything would give.
pub(super) fn mesh_joins(source: &SourceModel, batches: &[Batch]) -> Vec<MeshJoin> {
    source.files.iter().flat_map(|file| joins_in_file(file, &file.own_batches(batches))).collect()
}

fn joins_in_file(source: &SourceFile, batches: &[Batch]) -> Vec<MeshJoin> {
    let accessors = |part: usize| {
        let part = &source.parts.list[part];
        let primitive = &source.model.meshes()[part.mesh].primitives[part.primitive];
        (primitive.attributes.get("POSITION"), primitive.indices)
    };
    let mut uses: HashMap<_, f64> = HashMap::new();
    batches
        .iter()
        .flat_map(|batch| &batch.draws)
        .for_each(|draw| *uses.entry(accessors(draw.part)).or_default() += 1.0);

    let mut joins = vec![MeshJoin::default(); source.model.meshes().len()];
    for batch in batches {
        let by_node: Vec<_> = batch.draws.chunk_by(|a, b| a.instance.node == b.instance.node).collect();
        for draws in &by_node {
            let join = &mut joins[draws[0].instance.mesh];
            join.joins_primitives |= draws.len() > 1;
            join.draws_saved += 1.0 - (by_node.len() as f64).recip();
            for draw in draws.iter().filter(|_| by_node.len() > 1) {
                let geometry = source.parts.list[draw.part].geometry.as_ref();
                let [stored, floats] = geometry.map_or([0; 2], |geometry| geometry.bytes());
                join.added_bytes += floats as f64 - stored as f64 / uses[&accessors(draw.part)];
                join.skin_bytes += geometry.filter(|_| batch.rig.is_some()).map_or(0.0, |it| 8.0 * it.count as f64);
            }
        }
    }
    joins
}

pub(super) fn mesh_steps(joins: &[MeshJoin], limit: &GrowthLimit) -> Vec<(Price, MergeStep)> {
    let mut steps = Vec::new();
    for (mesh, join) in joins.iter().enumerate() {
        // A mesh that meets no other node's is free of every restriction once its own primitives may join.
        let first = if join.draws_saved > 0.0 { Joining::Primitives } else { Joining::Skins };
        steps.extend(join.joins_primitives.then_some((0, MergeStep::Join(mesh, first))));
        if join.draws_saved > 0.0 {
            let step = |bytes: f64, joining: Joining| {
                (price(limit, Estimate { texels: 0.0, bytes }, join.draws_saved), MergeStep::Join(mesh, joining))
            };
            // A mesh that is too large to skin may still join the nodes that it moves with.
            steps.extend((join.skin_bytes > 0.0).then(|| step(join.added_bytes, Joining::Nodes)));
            steps.push(step(join.added_bytes + join.skin_bytes, Joining::Skins));
        }
    }
    steps
}

/// Members that share an atlas.
#[derive(Clone, Default)]
struct Cluster {
    members: Vec<usize>,
    batches: BTreeSet<usize>,
    growth: Estimate,
    /// The highest price of the steps that made it. A step that builds on it must not be ranked before those.
    price: Price,
}

/// Merges of materials, each the cheapest that is left once those before it are made.
///
/// `clusters` says which members share an atlas already, and `batches` are those that merging every family would give.
pub(super) fn material_steps(
    source: &SourceModel,
    estimator: &Estimator,
    limit: &GrowthLimit,
    clusters: &[usize],
    batches: &[Batch],
    refusals: &mut Refusals,
) -> Vec<(Price, MergeStep)> {
    let (mut unions, mut all) = (Unions::new(clusters.len()), BTreeMap::<usize, Cluster>::new());
    for (member, &first) in clusters.iter().enumerate() {
        unions.join(first, member);
        all.entry(first).or_default().members.push(member);
    }
    all.values_mut().for_each(|cluster| cluster.growth = estimator.growth(&cluster.members).unwrap_or_default());
    let together = plan::drawn_together(source, &source.families, batches);
    for (number, materials) in together.iter().enumerate() {
        for &material in materials {
            all.entry(clusters[source.member_of[material]]).or_default().batches.insert(number);
        }
    }

    // A pair is queued by what its merge cost when it was last looked at, and then by size, which keeps merges even.
    let mut queue: BinaryHeap<_> = pairs(source, &together).into_iter().map(|pair| Reverse(((0, 0), pair))).collect();
    let (mut steps, mut known) = (Vec::new(), HashMap::new());
    while let Some(Reverse((queued, pair))) = queue.pop() {
        let roots = pair.map(|member| unions.root(member));
        if roots[0] == roots[1] {
            continue;
        }
        let [a, b] = roots.map(|root| &all[&root]);
        let members =
            || BTreeSet::from_iter(a.members.iter().chain(&b.members).copied()).into_iter().collect::<Vec<_>>();
        let priced = known.entry((roots, a.members.len(), b.members.len())).or_insert_with(|| {
            let members = Some(members()).filter(|members| !refusals.atlases.contains(members))?;
            let growth =
                estimator.growth(&members).map_err(|refusal| refusals.add(pair, members.clone(), refusal)).ok()?;
            let added = growth.plus(a.growth, -1.0).plus(b.growth, -1.0);
            Some((price(limit, added, a.batches.intersection(&b.batches).count() as f64), growth))
        });
        let Some((price, growth)) = *priced else { continue };
        let rank = (price, a.members.len() + b.members.len());
        if rank > queued {
            queue.push(Reverse((rank, pair)));
            continue;
        }
        let price = price.max(a.price).max(b.price);
        let merged = Cluster { members: members(), batches: &a.batches | &b.batches, growth, price };
        unions.join(roots[0], roots[1]);
        all.remove(&roots[0].max(roots[1]));
        all.insert(roots[0].min(roots[1]), merged);
        steps.push((price, MergeStep::Merge(pair[0], pair[1])));
    }
    steps
}

/// Pairs of members among each list of materials that are drawn together.
fn pairs(source: &SourceModel, together: &[Vec<usize>]) -> BTreeSet<[usize; 2]> {
    let likeness = |member: usize| {
        let material = source.material_of(member);
        let slots: Vec<bool> = material.bindings.iter().map(|binding| binding.texture.is_some()).collect();
        (material.is_lossy(&source.textures), slots, member)
    };
    let mut pairs = BTreeSet::new();
    for materials in together {
        let members: BTreeSet<usize> = materials.iter().map(|&material| source.member_of[material]).collect();
        let mut members = Vec::from_iter(members);
        members.sort_by_cached_key(|&member| likeness(member));
        for (place, &member) in members.iter().enumerate() {
            pairs.extend(members[place + 1..].iter().take(NEIGHBOURS).map(|&other| [member, other]));
        }
    }
    pairs
}
