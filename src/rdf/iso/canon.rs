//! Canonical labels for blank nodes: isomorphic graphs get the same ones.
//!
//! Each connected group of blank nodes is put in a canonical order by colour refinement. That alone is exact
//! on trees. In a group with cycles, ties are settled by trying each choice and keeping the least result.

use super::partition::{Graph, Partition};
use crate::{
    rdf::{Id, Quad},
    support::{
        Map,
        error::{Error, Result},
        hash, limits,
    },
};
use smallvec::{SmallVec, smallvec};

/// A hash for each blank node. `ground` gives the hash of any other term, and `None` for a blank node.
pub fn labels(quads: &[Quad], ground: impl Fn(Id) -> Option<u64>) -> Result<Vec<(Id, u64)>> {
    let (nodes, graph) = blank_graph(quads, &|id| id.some().map_or(Some(0), &ground));
    let mut search = Search { steps: limits::LABEL_STEPS + 20 * graph.colours.len() as u64 };
    let groups = search.order_parts(&graph, &|_| true, &|vertex| graph.colours[vertex as usize])?;
    let mut labels = Vec::with_capacity(nodes.len());
    for alike in groups.chunk_by(|a, b| a.certificate == b.certificate) {
        for (copy, group) in (0..).zip(alike) {
            let named = (0..).zip(&group.order).filter_map(|(place, &v)| Some((place, nodes[v as usize].some()?)));
            labels.extend(named.map(|(place, node)| (node, hash::words(&[group.certificate, copy, place]))));
        }
    }
    Ok(labels)
}

/// A vertex for each blank node, and one, with no id, for each quad that has three of them.
fn blank_graph(quads: &[Quad], ground: &dyn Fn(Id) -> Option<u64>) -> (Vec<Id>, Graph) {
    let (mut nodes, mut graph, mut vertices) = (Vec::new(), Graph::default(), Map::default());
    for quad in quads {
        let ids = quad.ids();
        let hashes = ids.map(ground);
        if hashes.iter().all(Option::is_some) {
            continue;
        }
        let mut blanks: SmallVec<[Id; 4]> =
            (0..4).filter(|&place| hashes[place].is_none()).map(|place| ids[place]).collect();
        blanks.sort_unstable();
        blanks.dedup();
        let seen_from = |node: Id| {
            hash::words(&[0, 1, 2, 3].map(|place| hashes[place].unwrap_or(1 + u64::from(ids[place] == node))))
        };
        let mut new_vertex = |node| {
            nodes.push(node);
            graph.colours.push(u64::from(node == Id::NONE));
            graph.edges.push(Vec::new());
            nodes.len() as u32 - 1
        };
        let ends: SmallVec<[(u32, u64); 4]> = blanks
            .iter()
            .map(|&node| (*vertices.entry(node).or_insert_with(|| new_vertex(node)), seen_from(node)))
            .collect();
        let links: SmallVec<[_; 4]> = match ends[..] {
            [(vertex, fact)] => {
                graph.colours[vertex as usize] = graph.colours[vertex as usize].wrapping_add(fact);
                SmallVec::new()
            }
            [a, b] => smallvec![(a, b)],
            _ => {
                let hub = new_vertex(Id::NONE);
                ends.iter().map(|&end| (end, (hub, !end.1))).collect()
            }
        };
        for ((a, from_a), (b, from_b)) in links {
            graph.edges[a as usize].push((b, from_a));
            graph.edges[b as usize].push((a, from_b));
        }
    }
    for edges in &mut graph.edges {
        edges.sort_unstable();
        edges.dedup_by(|later, first| {
            first.1 = first.1.wrapping_add(if later.0 == first.0 { later.1 } else { 0 });
            later.0 == first.0
        });
    }
    (nodes, graph)
}

struct Ordered {
    /// Equal for isomorphic graphs.
    certificate: u64,
    order: Vec<u32>,
}

impl Ordered {
    fn new(graph: &Graph, order: Vec<u32>) -> Self {
        let mut place = vec![0; order.len()];
        (0..).zip(&order).for_each(|(position, &vertex)| place[vertex as usize] = position);
        let certificate = order.iter().fold(0, |certificate, &vertex| {
            let edges = graph.edges[vertex as usize].iter().map(|&(to, label)| hash::pair(label, place[to as usize]));
            hash::words(&[certificate, graph.colours[vertex as usize], edges.fold(0, u64::wrapping_add)])
        });
        Self { certificate, order }
    }
}

struct Search {
    steps: u64,
}

impl Search {
    /// Orders each connected part of the chosen vertices, and sorts the parts.
    fn order_parts(
        &mut self,
        graph: &Graph,
        chosen: &dyn Fn(u32) -> bool,
        colour: &dyn Fn(u32) -> u64,
    ) -> Result<Vec<Ordered>> {
        let mut local = vec![u32::MAX; graph.colours.len()];
        let mut parts = Vec::new();
        for start in 0..graph.colours.len() as u32 {
            if !chosen(start) || local[start as usize] != u32::MAX {
                continue;
            }
            local[start as usize] = 0;
            let (mut members, mut part) = (vec![start], Graph::default());
            while let Some(&vertex) = members.get(part.colours.len()) {
                let mut edges = Vec::new();
                for &(to, label) in graph.edges[vertex as usize].iter().filter(|edge| chosen(edge.0)) {
                    if local[to as usize] == u32::MAX {
                        local[to as usize] = members.len() as u32;
                        members.push(to);
                    }
                    edges.push((local[to as usize], label));
                }
                edges.sort_unstable();
                part.colours.push(colour(vertex));
                part.edges.push(edges);
            }
            let mut ordered = if members.len() == 1 {
                Ordered::new(&part, vec![0])
            } else {
                self.order(&part, Partition::new(&part))?
            };
            ordered.order.iter_mut().for_each(|vertex| *vertex = members[*vertex as usize]);
            parts.push(ordered);
        }
        parts.sort_by_key(|part| part.certificate);
        Ok(parts)
    }

    /// Orders a connected graph.
    fn order(&mut self, graph: &Graph, mut partition: Partition) -> Result<Ordered> {
        let (size, ends) = (graph.colours.len(), graph.edges.iter().map(Vec::len).sum::<usize>());
        self.steps = self.steps.checked_sub((4 * size + ends) as u64).ok_or_else(|| {
            Error::limit("the blank nodes form cycles too symmetric to label within the limit; pass --keep-labels")
        })?;
        if ends / 2 < size {
            for position in 0..size {
                while let [_, .., last] = *partition.members(partition.cell[partition.order[position] as usize]) {
                    partition.single_out(graph, last);
                }
            }
            return Ok(Ordered::new(graph, partition.order));
        }
        if !(0..size as u32).any(|vertex| partition.is_alone(vertex)) {
            return self.branch(graph, &partition);
        }
        // Vertices that stand alone are as good as named, and the rest may fall apart without them.
        let cell = |vertex: u32| partition.cell[vertex as usize];
        let parts = self.order_parts(graph, &|vertex| !partition.is_alone(vertex), &|vertex| cell(vertex).into())?;
        let mut order: Vec<u32> = (0..size as u32).filter(|&vertex| partition.is_alone(vertex)).collect();
        order.extend(parts.into_iter().flat_map(|part| part.order));
        order.sort_by_key(|&vertex| cell(vertex));
        Ok(Ordered::new(graph, order))
    }

    /// Tries each vertex of the smallest cell, except those that a known symmetry maps to one already tried.
    fn branch(&mut self, graph: &Graph, partition: &Partition) -> Result<Ordered> {
        let smallest = partition.cell.iter().min_by_key(|&&cell| (partition.members(cell).len(), cell));
        let members = partition.members(smallest.copied().unwrap_or_default());
        let mut orbit: Vec<u32> = (0..graph.colours.len() as u32).collect();
        let mut tried: Vec<(u32, Ordered)> = Vec::new();
        for &vertex in members {
            let own = root(&mut orbit, vertex);
            if tried.iter().any(|&(other, _)| root(&mut orbit, other) == own || are_twins(graph, other, vertex)) {
                continue;
            }
            let mut partition = partition.clone();
            partition.single_out(graph, vertex);
            let ordered = self.order(graph, partition)?;
            if let Some((_, same)) = tried.iter().find(|(_, other)| other.certificate == ordered.certificate) {
                for (&a, &b) in same.order.iter().zip(&ordered.order) {
                    let a = root(&mut orbit, a);
                    orbit[a as usize] = root(&mut orbit, b);
                }
            } else {
                tried.push((vertex, ordered));
            }
        }
        let least = tried.into_iter().map(|(_, ordered)| ordered).min_by_key(|ordered| ordered.certificate);
        Ok(least.expect("a cell has a member"))
    }
}

fn root(parents: &mut [u32], mut vertex: u32) -> u32 {
    while parents[vertex as usize] != vertex {
        parents[vertex as usize] = parents[parents[vertex as usize] as usize];
        vertex = parents[vertex as usize];
    }
    vertex
}

/// Whether swapping two vertices of one cell leaves the graph as it is.
fn are_twins(graph: &Graph, a: u32, b: u32) -> bool {
    let mut swapped: Vec<_> =
        graph.edges[a as usize].iter().map(|&(to, label)| (if to == b { a } else { to }, label)).collect();
    swapped.sort_unstable();
    swapped == graph.edges[b as usize]
}
