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
import dev.drover.ledger.EdgeLedgerCodec;
import dev.drover.ledger.Ledger;
import dev.drover.placement.PlacementIndex;
import dev.drover.report.rules.Conditions;
import dev.drover.state.HubQueries;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Answers {@link HubFacts} from the hub's cache. Only a complete list can show that an object is gone. */
public record CachedHubFacts(HubConnection hub, PlacementIndex placements) implements HubFacts {
    private HubQueries hubCache() {
        return placements.hub();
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
        if (hubCache().edge(name).isPresent()) {
            return MatchResult.YES;
        }
        return hubCache().syncState(Kind.EDGE).isComplete() ? MatchResult.NO : MatchResult.UNKNOWN;
    }

    @Override
    public Predicate<String> isJobOnHub() {
        if (!hubCache().syncState(Kind.JOB).isComplete()) {
            return uid -> true;
        }
        Set<String> uids = jobs().map(HubObject::uid).collect(Collectors.toSet());
        return uids::contains;
    }

    /** Includes a Job that no policy sends to the edge now, since it may have gone there before and may again. */
    @Override
    public Optional<List<StartedJob>> startedJobs(String edge) {
        if (!hubCache().syncState(Kind.JOB).isComplete() || !placements.isDecided()) {
            return Optional.empty();
        }
        Stream<HubObject> sorted = jobs().sorted(Comparator.comparing(HubObject::key));
        return Optional.of(sorted.flatMap(job -> started(job, edge)).toList());
    }

    private Stream<HubObject> jobs() {
        return hubCache().keys(Kind.JOB).stream().flatMap(key -> hubCache().get(key).stream());
    }

    private Stream<StartedJob> started(HubObject job, String edge) {
        JsonNode status = job.status().tree();
        if (!status.has("startTime") && !JobRun.of(job.uid(), status).hasEnded()) {
            return Stream.empty();
        }
        boolean isComplete = Conditions.isTrue(status, "Complete");
        Stream<ObjectKey> copies = placements.targets(job.key()).stream()
                .filter(target -> target.edge().equals(edge))
                .map(CopyKey::object)
                .sorted();
        return Stream.concat(Stream.of(job.key()), copies)
                .distinct()
                .map(key -> new StartedJob(key, job.uid(), isComplete));
    }

    @Override
    public Optional<Ledger> markOwnership(Ledger ledger) {
        return Optional.of(EdgeLedgerCodec.markTakenOver(ledger));
    }
}
