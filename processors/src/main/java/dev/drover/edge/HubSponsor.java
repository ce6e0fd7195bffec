package dev.drover.edge;

import dev.drover.hub.Hub;
import dev.drover.kube.Ledger;
import dev.drover.model.HubObject;
import dev.drover.model.Kind;
import dev.drover.model.Match;
import dev.drover.store.HubStore;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** Answers from the hub's own listings. Only complete ones can show that something is gone. */
public record HubSponsor(Hub hub, HubStore store) implements Sponsor {
    @Override
    public String identity() {
        return hub.identity();
    }

    @Override
    public OptionalLong reachedSince() {
        return hub.reachedSince();
    }

    @Override
    public Match hasEdge(String name) {
        if (store.edge(name).isPresent()) {
            return Match.YES;
        }
        return store.listing(Kind.EDGE).isComplete() ? Match.NO : Match.UNKNOWN;
    }

    @Override
    public Predicate<String> liveJobs() {
        if (!store.listing(Kind.JOB).isComplete()) {
            return uid -> true;
        }
        Set<String> uids = store.keys(Kind.JOB).stream()
                .flatMap(key -> store.get(key).stream())
                .map(HubObject::uid)
                .collect(Collectors.toSet());
        return uids::contains;
    }

    @Override
    public Optional<Ledger> sign(Ledger ledger) {
        return Optional.of(AgentClaim.dismiss(ledger));
    }
}
