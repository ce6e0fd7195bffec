package dev.drover.pull.agent;

import dev.drover.core.MatchResult;
import dev.drover.core.copy.StartedJob;
import dev.drover.edge.HubFacts;
import dev.drover.ledger.Ledger;
import dev.drover.pull.format.MailboxIndex.HubInfo;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Predicate;

/** Answers an agent's questions about the hub from the index of its mailbox, since the agent cannot list the hub. */
public record MailboxHubFacts(MailboxAcceptor acceptor, AgentDesiredState desiredState, long startedAt)
        implements HubFacts {
    @Override
    public String identity() {
        return acceptor.latestIndex().map(index -> index.hubInfo().cluster()).orElse("");
    }

    /** An agent runs on its edge, so a failed probe counts against the edge whether or not the hub answers. */
    @Override
    public OptionalLong reachedSince() {
        return OptionalLong.of(startedAt);
    }

    @Override
    public MatchResult hasEdge(String name) {
        return MatchResult.of(acceptor.latestIndex()
                .filter(index -> index.hubInfo().succeeds().equals(name))
                .isEmpty());
    }

    @Override
    public Predicate<String> isJobOnHub() {
        Set<String> dead = Set.copyOf(applied().map(HubInfo::deadJobs).orElse(List.of()));
        return uid -> !dead.contains(uid);
    }

    @Override
    public Optional<List<StartedJob>> startedJobs(String edge) {
        return applied().flatMap(HubInfo::startedJobs);
    }

    @Override
    public Optional<Ledger> markOwnership(Ledger ledger) {
        return acceptor.claim(ledger);
    }

    private Optional<HubInfo> applied() {
        return desiredState.snapshot().map(snapshot -> snapshot.index().hubInfo());
    }
}
