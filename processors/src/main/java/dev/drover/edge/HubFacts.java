package dev.drover.edge;

import dev.drover.core.MatchResult;
import dev.drover.core.copy.StartedJob;
import dev.drover.ledger.Ledger;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Predicate;

/** Tells an edge's reconciler what it must know about the hub. An agent takes the answers from its mailbox. */
public interface HubFacts {
    /** The UID of the hub's kube-system Namespace. */
    String identity();

    /** The time from which an edge's silence counts against it. Empty while the fault may lie with this process. */
    OptionalLong reachedSince();

    /** Whether the hub has an EdgeCluster of this name. */
    MatchResult hasEdge(String name);

    /** Whether a UID may still be that of a Job on the hub. */
    Predicate<String> isJobOnHub();

    /** The Jobs that may have run on an edge whose ledger was lost. Empty until the hub can say. */
    Optional<List<StartedJob>> startedJobs(String edge);

    /** Records in a ledger whether push or an agent serves the edge. Empty if this process must not write it. */
    Optional<Ledger> markOwnership(Ledger ledger);
}
