//! Replica placement against the Python driver's, and the evenness of allocated tokens.

use ringlab::protocol::NodeId;
use ringlab::ring::{Location, Partitioner, Replication, Ring, Token};
use ringlab::shell::{Options, Session};

#[test]
fn replicas_are_those_of_the_python_driver() {
    let mut equal_throughout = 0;
    let topologies = include_str!("../placement/topologies.txt");
    for line in topologies.lines() {
        let [places, owners, factors, expected] = line.split('\t').collect::<Vec<_>>()[..] else {
            panic!("{line}")
        };
        let locations =
            places.split(' ').map(|at| Location { datacenter: at[..1].into(), rack: at[1..].into() });
        let tokens = (0..).map(Token).zip(owners.bytes().map(|letter| NodeId((letter - b'a').into())));
        let ring = Ring::new(Partitioner::Murmur3, locations.collect(), tokens.collect());
        let named =
            |pair: &str| pair.split_once('=').map(|(name, n)| (name.to_owned(), n.parse().unwrap())).unwrap();
        let replication = match factors.strip_prefix("replication_factor=") {
            Some(factor) => Replication::Simple { factor: factor.parse().unwrap() },
            None => Replication::NetworkTopology(factors.split(' ').map(named).collect()),
        };
        let replicas = |(token, _): &(Token, NodeId)| {
            let mut nodes = replication.replicas(&ring, *token);
            nodes.sort();
            nodes.iter().map(|node| char::from(b'a' + node.0 as u8)).collect::<String>()
        };
        let found: Vec<String> = ring.tokens().iter().map(replicas).collect();
        equal_throughout += u32::from(found.join(" ") == expected);
        for (ours, theirs) in found.iter().zip(expected.split(' ')) {
            // With vnodes the driver can list a node twice, and then stop short of the factor.
            let has_repeats = theirs.as_bytes().windows(2).any(|pair| pair[0] == pair[1]);
            assert!(
                ours == theirs || (has_repeats && theirs.chars().all(|node| ours.contains(node))),
                "{line}"
            );
        }
    }
    assert_eq!((equal_throughout, topologies.lines().count()), (1_100, 1_200));
}

#[test]
fn balanced_tokens_share_the_ring_evenly_even_after_it_grows() {
    for partitioner in ["murmur3", "random", "byteordered"] {
        let mut session = Session::new(Options::default()).unwrap();
        let results = session
            .run(&format!("sim cluster --nodes 8 --tokens 16 --partitioner {partitioner}; sim add; sim add"));
        assert!(results.iter().all(|result| result.error.is_none()));
        let shares = session.world.ring().primary_shares();
        assert_eq!(shares.len(), 10);
        assert!(shares.iter().all(|share| (0.085..0.115).contains(share)), "{partitioner}: {shares:?}");
    }
}
