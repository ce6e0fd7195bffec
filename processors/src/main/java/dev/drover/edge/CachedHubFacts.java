package dev.drover.edge;

import com.fasterxml.jackson.databind.JsonNode;
import dev.drover.core.CopyKey;
import dev.drover.core.HubObject;
import dev.drover.core.Kind;
import dev.drover.core.MatchResult;
import dev.drover.core.ObjectKey;
import dev.drover.core.copy.JobRun;
import dev.drover.core.copy.StartedJob;
import dev.drover.hub.HubConnection;
import dev.drover.ledger.AgentOwnershipCodec;
import dev.drover.ledger.Ledger;
import dev.drover.placement.PlacementIndex;
import dev.drover.report.rules.Conditions;
import dev.drover.state.HubQueries;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Answers from the hub's own listings. Only complete ones can show that something is gone. */
public record CachedHubFacts(HubConnection hub, PlacementIndex demand) implements HubFacts {
    private HubQueries store() {
        return demand.hub();
    }

    @Override
    public String identity() {
        return hub.identity();
    }

    @Override
    public OptionalLong reachedSince() {
        return hub.reachedSince();
    }

    @Override
    public MatchResult hasEdge(String name) {
        if (store().edge(name).isPresent()) {
            return MatchResult.YES;
        }
        return store().listing(Kind.EDGE).isComplete() ? MatchResult.NO : MatchResult.UNKNOWN;
    }

    @Override
    public Predicate<String> liveJobs() {
        if (!store().listing(Kind.JOB).isComplete()) {
            return uid -> true;
        }
        Set<String> uids = store().keys(Kind.JOB).stream()
                .flatMap(key -> store().get(key).stream())
                .map(HubObject::uid)
                .collect(Collectors.toSet());
        return uids::contains;
    }

    /** A Job that does not go to the edge now is named too, since it may have gone there before and may again. */
    @Override
    public Optional<List<StartedJob>> startedJobs(String edge) {
        if (!store().listing(Kind.JOB).isComplete() || !demand.isDecided()) {
            return Optional.empty();
        }
        return Optional.of(store().keys(Kind.JOB).stream()
                .sorted()
                .flatMap(key -> store().get(key).stream())
                .flatMap(job -> started(job, edge))
                .toList());
    }

    private Stream<StartedJob> started(HubObject job, String edge) {
        JsonNode status = job.status().tree();
        if (!status.has("startTime") && !JobRun.of(job.uid(), status).hasEnded()) {
            return Stream.empty();
        }
        boolean isComplete = Conditions.isTrue(Conditions.find(status, "Complete"));
        Stream<ObjectKey> copies = demand.targets(job.key()).stream()
                .filter(target -> target.edge().equals(edge))
                .map(CopyKey::object)
                .sorted();
        return Stream.concat(Stream.of(job.key()), copies)
                .distinct()
                .map(key -> new StartedJob(key, job.uid(), isComplete));
    }

    @Override
    public Optional<Ledger> sign(Ledger ledger) {
        return Optional.of(AgentOwnershipCodec.dismiss(ledger));
    }
}
