package dev.drover.itest.convergence.oracle;

import static dev.drover.itest.support.TestFleet.hasTrueCondition;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import dev.drover.itest.convergence.model.CopyId;
import dev.drover.itest.convergence.model.CopyMetadata;
import dev.drover.itest.convergence.model.ExpectedRevisions;
import dev.drover.itest.convergence.model.RevisionModel;
import dev.drover.itest.convergence.model.TestKind;
import dev.drover.itest.support.ObjectRef;
import dev.drover.itest.support.TestCluster;
import dev.drover.itest.support.TestFleet;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Checks the fleet against the state that a step of a revision round must lead to. */
public record RevisionChecks(TestFleet fleet, ExpectedRevisions expected, CheckResults findings) {

    private static final String POLICY_UID = "drover.dev/policy-uid";

    /** Reads the round's objects on the edges, without those that are being deleted. */
    public static Map<CopyId, JsonNode> copies(TestFleet fleet) {
        Map<CopyId, JsonNode> copies = new HashMap<>();
        for (TestCluster edge : fleet.edges) {
            for (TestKind kind : EnumSet.complementOf(EnumSet.of(TestKind.CLAIM, TestKind.JOB))) {
                ObjectRef like = kind.ref(kind.isNamespaced() ? RevisionModel.NAME : "", RevisionModel.NAME);
                (kind.isNamespaced() ? edge.listLike(like) : List.of(edge.get(like)))
                        .stream()
                                .filter(copy -> !CopyMetadata.label(copy, CopyMetadata.HUB)
                                                .isEmpty()
                                        && !CopyMetadata.isDeleting(copy))
                                .forEach(copy -> copies.put(
                                        new CopyId(
                                                edge.name(),
                                                like.named(copy.at("/metadata/name")
                                                        .asText())),
                                        copy));
            }
        }
        return copies;
    }

    /** Checks that the hub stores revisions for every policy whose status lists some, and only for a rollout. */
    public static void checkStorage(TestCluster hub, CheckResults findings) {
        Set<String> stored = hub.listLike(TestKind.CONFIG_MAP.ref("drover-system", "")).stream()
                .map(configMap -> CopyMetadata.label(configMap, POLICY_UID))
                .filter(uid -> !uid.isEmpty())
                .collect(Collectors.toCollection(HashSet::new));
        for (JsonNode policy : hub.listLike(ObjectRef.ofPolicy(""))) {
            String subject = "policy " + policy.at("/metadata/name").asText();
            boolean isStored = stored.remove(CopyMetadata.uid(policy));
            boolean isListed = !policy.at("/status/revisions").isEmpty();
            if (policy.path("spec").has("rollout")) {
                findings.expect(isStored || !isListed, subject + " lists revisions that are not stored");
                findings.expect(isListed || !hasTrueCondition(policy, "Ready"), subject + " is Ready with no revision");
            } else {
                findings.expect(!isStored && !isListed, subject + " has no rollout, and still has revisions");
            }
        }
        findings.expect(stored.isEmpty(), "revisions remain of the deleted policies " + stored);
    }

    /**
     * Checks the copies. No copy may pass through a third state on its way, and one that stays must keep its UID.
     *
     * @param before the copies as the last step left them
     * @param damaged the copies that the step itself has changed or deleted
     */
    public void checkCopies(Map<CopyId, JsonNode> before, Set<CopyId> damaged, Map<CopyId, JsonNode> now) {
        Set<CopyId> copyIds = new HashSet<>(expected.copies().keySet());
        copyIds.addAll(now.keySet());
        for (CopyId copyId : copyIds) {
            Optional<JsonNode> is = content(copyId, now);
            Optional<JsonNode> wanted = content(copyId, expected.copies());
            String fault = copyId + " is " + text(is) + ", not " + text(wanted);
            findings.expect(is.equals(wanted), fault);
            if (!damaged.contains(copyId)) {
                findings.require(is.equals(wanted) || is.equals(content(copyId, before)), fault);
                findings.require(
                        !before.containsKey(copyId)
                                || !now.containsKey(copyId)
                                || CopyMetadata.uid(before.get(copyId)).equals(CopyMetadata.uid(now.get(copyId))),
                        copyId + " lost its UID");
            }
        }
    }

    public void checkHub() {
        checkStorage(fleet.hub, findings);
        Stream.of(ObjectRef.ofPolicy(""), ObjectRef.ofEdge(""))
                .flatMap(kind -> fleet.hub.listLike(kind).stream())
                .forEach(object -> findings.expect(
                        HubChecks.isObserved(object), "Drover has not seen " + object.at("/metadata/name")));
        for (JsonNode request : fleet.hub.listLike(RevisionModel.REQUESTS)) {
            String result = request.at("/status/result").asText();
            findings.expect(!result.isEmpty(), "Drover has not answered " + request.path("spec"));
            findings.require(
                    !result.equals("Refused"),
                    "Drover refused " + request.path("spec") + ": " + request.at("/status/message"));
        }
        if (expected.present() > 0) {
            checkStatus(fleet.hub.get(ObjectRef.ofPolicy(RevisionModel.NAME)));
        }
    }

    private void checkStatus(JsonNode policy) {
        JsonNode status = policy.path("status");
        List<String> faults = new ArrayList<>();
        BiConsumer<Boolean, String> expect = (isSo, what) -> {
            if (!isSo) {
                faults.add(what);
            }
        };
        Map<Integer, JsonNode> listed = new HashMap<>();
        status.path("revisions")
                .forEach(each -> listed.put(each.path("revision").asInt(), each));
        expect.accept(
                listed.keySet().stream().reduce(0, Math::max) == expected.present(),
                "the present revision " + expected.present());
        for (int number = 1; number <= expected.present(); number++) {
            JsonNode item = listed.getOrDefault(number, MissingNode.getInstance());
            int edges = Collections.frequency(expected.edgeRevisions().values(), number);
            expect.accept(item.path("edges").asInt() == edges, edges + " edges on revision " + number);
            boolean hasPassed =
                    item.path("passed").asBoolean() && !item.path("undone").asBoolean();
            expect.accept(hasPassed == expected.passed().contains(number), "only " + expected.passed() + " as passed");
        }
        boolean isUndone = expected.undoTarget() > 0;
        expect.accept(
                hasTrueCondition(policy, "RolledBack") == isUndone
                        && status.at("/rolledBack/to").asInt() == expected.undoTarget(),
                isUndone ? "an undo to revision " + expected.undoTarget() : "no undo");
        String left = status.at("/rolledBack/left").toString();
        expected.left().forEach(ref -> expect.accept(left.contains(ref.toString()), ref + " as left"));
        boolean isReady = !isUndone && expected.waitReasons().isEmpty();
        expect.accept(hasTrueCondition(policy, "Ready") == isReady, "Ready: " + isReady);
        expect.accept(
                expected.waitReasons().isEmpty()
                        || expected.waitReasons()
                                .contains(status.at("/rollout/waiting/reason").asText()),
                "a wait for " + expected.waitReasons());
        findings.expect(faults.isEmpty(), "the policy should show " + faults + ", but says " + status);
    }

    private static Optional<JsonNode> content(CopyId copyId, Map<CopyId, JsonNode> copies) {
        return Optional.ofNullable(copies.get(copyId)).map(copyId.kind()::comparedFields);
    }

    private static String text(Optional<JsonNode> content) {
        return content.map(JsonNode::toString).orElse("absent");
    }
}
