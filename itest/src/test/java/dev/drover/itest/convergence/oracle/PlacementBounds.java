package dev.drover.itest.convergence.oracle;

import com.fasterxml.jackson.databind.JsonNode;
import dev.drover.itest.convergence.generator.ObjectGenerator;
import dev.drover.itest.convergence.model.CopyId;
import dev.drover.itest.convergence.model.HubModel;
import dev.drover.itest.convergence.model.ModelEdge;
import dev.drover.itest.convergence.model.ModelObject;
import dev.drover.itest.convergence.model.ModelPolicy;
import dev.drover.itest.support.ObjectRef;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Works out which edges a policy may have had, and must have kept, during a round.
 *
 * <p>Drover watches each kind separately, so it may see any version of a policy beside any version of an edge, an
 * object or a Namespace. "May" means under one such mix, and "keeps" means under all.
 */
public final class PlacementBounds {
    private final CheckpointInterval round;

    /** The copies that may have existed at some time. A copy opens a cordoned edge to a policy that selects it. */
    private final Set<CopyId> occupied = new HashSet<>();

    public PlacementBounds(CheckpointInterval round) {
        this.round = round;
        occupied.addAll(round.before.edges().keySet());
        List<ModelPolicy> policies = round.states.stream()
                .flatMap(state -> state.model().policies().values().stream())
                .distinct()
                .toList();
        for (int size = -1; size != occupied.size(); ) {
            size = occupied.size();
            for (ModelPolicy policy : policies) {
                round.model().edges().keySet().stream()
                        .filter(edge -> mayHave(policy, edge))
                        .forEach(edge -> occupy(policy, edge));
            }
        }
    }

    private void occupy(ModelPolicy policy, String edge) {
        selectable(policy, edge).forEach(copyId -> occupied.addAll(List.of(copyId, copyId.namespaceId())));
    }

    boolean mayHave(ModelPolicy policy, String edge) {
        List<ModelEdge> admitted =
                round.versionsOfEdge(edge).stream().filter(policy::admits).toList();
        return !admitted.isEmpty()
                && (round.versionsOfEdge(edge).stream().anyMatch(each -> !each.isCordoned())
                        || had(policy, edge)
                        || round.isRestored
                        || versionsUpTo(policy, round.states.size() - 1)
                                .anyMatch(each -> selectable(each, edge).anyMatch(occupied::contains)));
    }

    /** Whether the policy had the edge at the checkpoint, and has had no cause to give it up by the given state. */
    boolean keeps(ModelPolicy policy, String edge, int state) {
        List<ModelPolicy> versions = versionsUpTo(policy, state).toList();
        for (int at = 1; at < versions.size(); at++) {
            if (versions.get(at).clusterChoice().count()
                    < versions.get(at - 1).clusterChoice().count()) {
                return false;
            }
        }
        return had(policy, edge)
                && !round.isRestored
                && !((round.stopped.contains(edge) || round.isolated.contains(edge))
                        && versions.stream()
                                .anyMatch(each -> each.clusterChoice().failsOver()
                                        && each.clusterChoice().count() != ModelPolicy.EVERY))
                && versions.stream()
                        .allMatch(each -> round.versionsOfEdge(edge).stream().allMatch(each::admits));
    }

    /** Whether a policy version selects an object version, under each state of its Namespace and its workload. */
    Stream<Boolean> selections(ModelPolicy policy, ModelObject hubObject) {
        List<ModelObject> namespaceVersions =
                round.versions(ObjectRef.ofNamespace(hubObject.ref().namespace()));
        Stream<JsonNode> labels = namespaceVersions.isEmpty()
                ? Stream.of(hubObject.labels())
                : namespaceVersions.stream().map(ModelObject::labels);
        List<Optional<ModelObject>> workloads = round.versions(
                model -> Optional.ofNullable(model.objects().get(ObjectGenerator.workloadBeside(hubObject))));
        return labels.flatMap(each -> workloads.stream().map(workload -> policy.selects(hubObject, each, workload)));
    }

    /** Returns the policy's versions in order, one for each state in which it exists. */
    Stream<ModelPolicy> versionsUpTo(ModelPolicy policy, int state) {
        return round.states.stream()
                .limit(state + 1L)
                .map(each -> each.model().policies().get(policy.name()))
                .filter(each -> each != null && each.isSameAs(policy));
    }

    void check(ObservedFleet now, CheckResults findings) {
        HubModel model = round.model();
        for (ModelPolicy policy : model.policies().values()) {
            List<String> chosen = now.chosenBy(policy);
            String subject = "policy " + policy.name() + " has chosen " + chosen;
            long open = model.edges().values().stream()
                    .filter(edge -> policy.admits(edge) && !edge.isCordoned())
                    .count();
            int count = policy.clusterChoice().count();
            findings.expect(chosen.equals(chosen.stream().sorted().toList()), subject + ", out of order");
            findings.expect(
                    chosen.size() <= count && chosen.size() >= Math.min(count, open), subject + ": wrong count");
            for (ModelEdge edge : model.edges().values()) {
                boolean must = policy.mustChoose(edge) || keeps(policy, edge.name(), round.states.size() - 1);
                boolean may = policy.admits(edge) && mayHave(policy, edge.name());
                findings.expect(!must || chosen.contains(edge.name()), subject + ", without " + edge);
                findings.expect(may || !chosen.contains(edge.name()), subject + ", despite " + edge);
            }
        }
    }

    private boolean had(ModelPolicy policy, String edge) {
        ModelPolicy first = round.states.get(0).model().policies().get(policy.name());
        return first != null
                && first.isSameAs(policy)
                && round.before.chosenBy(policy).contains(edge);
    }

    private Stream<CopyId> selectable(ModelPolicy policy, String edge) {
        return round.refs().stream()
                .filter(ref -> round.versions(ref).stream()
                        .anyMatch(hubObject -> selections(policy, hubObject).anyMatch(is -> is)))
                .map(ref -> new CopyId(edge, ref));
    }
}
