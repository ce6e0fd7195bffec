package dev.drover.preview;

import dev.drover.core.ApiResource;
import dev.drover.core.CopyKey;
import dev.drover.core.EdgeClusterSpec;
import dev.drover.core.Json;
import dev.drover.core.Kind;
import dev.drover.core.MessageText;
import dev.drover.core.Ownership;
import dev.drover.core.Problem;
import dev.drover.core.ProblemReason;
import dev.drover.delivery.PodReader;
import dev.drover.hub.HubApiServices;
import dev.drover.hub.HubLedger;
import dev.drover.placement.PlacementIndex;
import dev.drover.preview.PlanResult.Unknown;
import dev.drover.report.rules.PodDiagnosis;
import dev.drover.spi.PlacementDecision;
import dev.drover.spi.Policy;
import dev.drover.state.EdgeState;
import dev.drover.state.EdgeStateQueries;
import dev.drover.state.HubQueries;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;

/** Completes the plans of single copies into a {@link PlanResult}, with what could not be read and other warnings. */
public record PlanResultBuilder(
        HubQueries hubCache, PlacementIndex placements, EdgeStateQueries edgeStates, HubOverlayReader hub) {
    /** At most this many copies that are not ready have their pods read. */
    private static final int MAX_POD_READS = 50;

    private static final Set<ProblemReason> WRITE_FAILURES =
            Set.of(ProblemReason.REJECTED, ProblemReason.DROPPED, ProblemReason.FORBIDDEN, ProblemReason.CONTESTED);

    private record CopyName(String edge, String object) {}

    /** {@code unread} has the gateway edges on which a read has failed, each with the cause. */
    public PlanResult build(Collection<CopyPlan> simulated, HubLedger ledger, Map<String, String> unread) {
        Map<CopyName, Problem> reported = reportedProblems();
        List<CopyPlan> plans = simulated.stream()
                .map(plan -> hub.overlay().objects().containsKey(plan.source()) ? plan : withReported(plan, reported))
                .sorted(Comparator.comparing((CopyPlan plan) -> plan.copy().edge())
                        .thenComparing(plan -> plan.copy().object()))
                .toList();
        List<String> caveats = new ArrayList<>(hub.overlay().caveats());
        hubIdWarning(ledger).ifPresent(caveats::add);
        for (Policy policy : hubCache.policies().values()) {
            policy.warning(hub.overlay().discovery()).ifPresent(warning -> caveats.add(policy.key() + ": " + warning));
        }
        return new PlanResult(
                plans, unknowns(unread), List.copyOf(caveats), hub.overlay().refusals());
    }

    /** The problems in the statuses of policies and EdgeClusters. Only a write or time reveals some of them. */
    private Map<CopyName, Problem> reportedProblems() {
        Map<CopyName, Problem> reported = new HashMap<>();
        hubCache.dialects().reportingKinds().stream()
                .flatMap(kind -> hubCache.keys(kind).stream())
                .flatMap(key -> hubCache.get(key).stream())
                .flatMap(object -> object.status().tree().path("problems").valueStream())
                .forEach(entry -> {
                    CopyName copy = new CopyName(Json.text(entry, "cluster"), Json.text(entry, "object"));
                    String message = Json.text(entry, "message");
                    ProblemReason.parse(Json.text(entry, "reason"))
                            .ifPresent(reason -> reported.put(copy, new Problem(reason, message)));
                });
        return reported;
    }

    /** Adds why a change is still pending, or a deletion still under way. The hub may be behind on any other copy. */
    private static CopyPlan withReported(CopyPlan plan, Map<CopyName, Problem> reported) {
        CopyKey copy = plan.copy();
        Problem problem = reported.get(new CopyName(copy.edge(), copy.object().toString()));
        if (problem == null || plan.problem() != null) {
            return plan;
        }
        PlannedChange change = plan.change();
        boolean applies = change == null
                ? !plan.isWanted() && problem.reason() == ProblemReason.HELD
                : !change.isHeld() && WRITE_FAILURES.contains(problem.reason());
        return applies ? plan.withProblem(problem) : plan;
    }

    /** Under an id that Drover does not run with, every copy looks like another hub's. */
    private Optional<String> hubIdWarning(HubLedger ledger) {
        List<String> ids = hubCache.keys(Kind.CONFIG_MAP).stream()
                .filter(key -> key.namespace().equals(Ownership.SYSTEM_NAMESPACE)
                        && key.name().startsWith(HubLedger.PREFIX))
                .map(key -> key.name().substring(HubLedger.PREFIX.length()))
                .sorted()
                .toList();
        return ledger.current().exists() || ids.isEmpty()
                ? Optional.empty()
                : Optional.of("This is for the hub id " + hubCache.id() + ", and Drover has run here as "
                        + MessageText.firstFew(ids) + "; see --set drover.hub.id");
    }

    private List<Unknown> unknowns(Map<String, String> unread) {
        List<Unknown> unknowns = new ArrayList<>();
        unread.forEach((edge, cause) -> unknowns.add(new Unknown(edge, cause)));
        for (ApiResource resource : hubCache.discovery().resources().values()) {
            Problem problem = hubCache.syncState(resource.kind()).problem();
            if (problem != null && hubCache.policies().values().stream().anyMatch(each -> each.mightSelect(resource))) {
                unknowns.add(new Unknown("", problem.message()));
            }
        }
        HubApiServices.groupsThatMayHoldObjects(hub.server(), hubCache, hub.served())
                .exceptionally(unreadable -> hub.served().failedGroups())
                .join()
                .forEach(group -> unknowns.add(new Unknown("", "the hub's API group " + group + " is unavailable")));
        for (Policy policy : hubCache.policies().values()) {
            Optional<String> mistake = placements.decision(policy) instanceof PlacementDecision.Failed failed
                    ? Optional.of(failed.reason())
                    : policy.specError();
            mistake.ifPresent(
                    why -> unknowns.add(new Unknown("", policy.key() + " cannot be evaluated: " + why, false)));
        }
        for (EdgeClusterSpec edge : hubCache.edges()) {
            EdgeState state = edgeStates.get(edge.name());
            if (!state.isOpen()) {
                unknowns.add(new Unknown(edge.name(), state.health().message()));
            } else {
                state.listingProblems()
                        .values()
                        .forEach(problem -> unknowns.add(new Unknown(edge.name(), problem.message())));
            }
        }
        unknowns.sort(Comparator.comparing(Unknown::edge).thenComparing(Unknown::cause));
        return unknowns;
    }

    /** Adds to the first copies that are not ready why their worst pod is waiting, or last exited. */
    public static List<CopyPlan> withPodDiagnoses(List<CopyPlan> plans, PodReader pods) {
        Map<CopyKey, CompletableFuture<Optional<String>>> reads = plans.stream()
                .filter(each -> each.state().equals(ProblemReason.NOT_READY.text()))
                .map(CopyPlan::copy)
                .filter(copy -> PodDiagnosis.appliesTo(copy.object().kind()))
                .limit(MAX_POD_READS)
                .collect(Collectors.toMap(copy -> copy, pods::diagnose));
        return plans.stream()
                .map(each -> Optional.ofNullable(reads.get(each.copy()))
                        .flatMap(CompletableFuture::join)
                        .filter(diagnosis -> !diagnosis.isEmpty())
                        .map(diagnosis -> each.withProblem(
                                new Problem(ProblemReason.NOT_READY, each.message() + "; worst pod: " + diagnosis)))
                        .orElse(each))
                .toList();
    }
}
