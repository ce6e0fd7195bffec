package dev.drover.edge;

import dev.drover.core.MatchResult;
import dev.drover.core.copy.StartedJob;
import dev.drover.ledger.Ledger;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Predicate;

/** What a link must know of the hub. An agent has it from its mailbox. */
public interface HubFacts {
    /** The UID of the hub's kube-system Namespace. */
    String identity();

    /** Since when an edge's silence counts against it. Empty while the fault may lie on this side. */
    OptionalLong reachedSince();

    /** Whether the hub has an EdgeCluster of this name. */
    MatchResult hasEdge(String name);

    /** Whether a UID may still be that of a Job on the hub. */
    Predicate<String> liveJobs();

    /** The Jobs that may have run on an edge whose ledger was lost. Empty until the hub can say. */
    Optional<List<StartedJob>> startedJobs(String edge);

    /** The ledger with this side's word on who serves the edge. Empty if this side must leave the ledger alone. */
    Optional<Ledger> sign(Ledger ledger);
}
