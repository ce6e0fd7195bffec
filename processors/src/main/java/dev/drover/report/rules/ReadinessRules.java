package dev.drover.report.rules;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.core.CanonicalJson;
import dev.drover.core.HubObject;
import dev.drover.core.Kind;
import dev.drover.core.ObjectKey;
import dev.drover.core.copy.ObservedCopy.StatusDigest;
import java.util.Optional;
import java.util.Set;

/**
 * Tells whether one copy is ready, and if not, why. The rules follow kstatus (kubernetes-sigs/cli-utils), and are
 * stricter where kstatus calls an object current that does not work: a failed Pod, or a Job that is still running.
 */
public final class ReadinessRules {
    /** The scheduler sets this annotation on a claim once a pod that uses the claim has been given a node. */
    private static final String SELECTED_NODE = "volume.kubernetes.io/selected-node";

    private ReadinessRules() {}

    /** For a custom kind whose schema declares conditions: its objects are not ready before they have some. */
    public static StatusDigest expectingConditions(StatusDigest digest) {
        CanonicalJson status = digest.status();
        if (digest.notReadyReason() != null || !status.tree().path("conditions").isEmpty()) {
            return digest;
        }
        return new StatusDigest(status, digest.replicas(), digest.isObserved(), "it reports no conditions yet");
    }

    /** Whether a hub object's status says that it is ready, whichever generation that status describes. */
    public static boolean statusClaimsReady(HubObject object) {
        return saysReady(object.status().tree(), object);
    }

    public static boolean saysReady(ObjectNode status, HubObject object) {
        return of(object.content().tree().set("status", status)).notReadyReason() == null;
    }

    /** Whether a hub object's status describes an earlier generation. */
    public static boolean statusIsBehind(HubObject object) {
        return !ObservedGenerations.areAtLeast(object.status().tree(), object.generation());
    }

    public static StatusDigest of(JsonNode object) {
        return of(object, Set.of());
    }

    /** The delayed classes are the edge's StorageClasses that have {@code volumeBindingMode: WaitForFirstConsumer}. */
    public static StatusDigest of(JsonNode object, Set<String> delayedClasses) {
        JsonNode status = object.path("status");
        long generation = object.path("metadata").path("generation").asLong();
        Kind kind = ObjectKey.of(object).kind();
        // A kubelet stops updating a Pod that has ended, and with it the generations in the Pod's conditions.
        boolean isObserved = (kind.equals(Kind.POD) && hasSucceeded(status))
                || (ObservedGenerations.areAtLeast(status, generation)
                        && (!WorkloadReadinessRules.rollsOut(kind) || ObservedGenerations.isReportedBy(status)));
        Optional<String> waitsFor = isObserved
                ? whyNotReady(kind, object, delayedClasses)
                : Optional.of("its controller has not yet seen this version");
        long replicas = object.path("spec").path("replicas").asLong();
        return new StatusDigest(CanonicalJson.of(status), replicas, isObserved, waitsFor.orElse(null));
    }

    private static Optional<String> whyNotReady(Kind kind, JsonNode object, Set<String> delayedClasses) {
        JsonNode status = object.path("status");
        if (WorkloadReadinessRules.covers(kind)) {
            return WorkloadReadinessRules.whyNotReady(kind, object);
        }
        return switch (kind.toString()) {
            case "Job.batch" -> job(status);
            case "Pod" -> pod(status);
            case "PersistentVolumeClaim" -> claim(object, delayedClasses);
            case "CustomResourceDefinition.apiextensions.k8s.io" -> definition(status);
            default -> Conditions.firstUnmet(status).map(Conditions::describe);
        };
    }

    private static Optional<String> job(JsonNode status) {
        if (Conditions.isTrue(status, "Complete")) {
            return Optional.empty();
        }
        JsonNode failed = Conditions.find(status, "Failed");
        return Optional.of(Conditions.isTrue(failed) ? Conditions.describe(failed) : "it has not completed");
    }

    /** The kubelet's own message is left out, since it may quote a Secret. */
    private static Optional<String> pod(JsonNode status) {
        String phase = status.path("phase").asText("Pending");
        boolean isReady = hasSucceeded(status) || (!phase.equals("Failed") && Conditions.isTrue(status, "Ready"));
        return isReady ? Optional.empty() : Optional.of("it is not Ready, and its phase is " + phase);
    }

    private static boolean hasSucceeded(JsonNode podStatus) {
        return podStatus.path("phase").asText().equals("Succeeded");
    }

    private static Optional<String> claim(JsonNode claim, Set<String> delayedClasses) {
        String phase = claim.at("/status/phase").asText("Pending");
        JsonNode annotations = claim.at("/metadata/annotations");
        JsonNode betaClass = annotations.path("volume.beta.kubernetes.io/storage-class");
        String storageClass =
                betaClass.asText(claim.at("/spec/storageClassName").asText());
        boolean awaitsConsumer = phase.equals("Pending")
                && delayedClasses.contains(storageClass)
                && claim.at("/spec/volumeName").asText().isEmpty()
                && !annotations.has(SELECTED_NODE);
        if (phase.equals("Bound") || awaitsConsumer) {
            return Optional.empty();
        }
        return Optional.of("it is " + phase + ", not Bound; "
                + (storageClass.isEmpty() ? "it has no StorageClass" : "its StorageClass is " + storageClass));
    }

    private static Optional<String> definition(JsonNode status) {
        JsonNode names = Conditions.find(status, "NamesAccepted");
        if (Conditions.isFalse(names)) {
            return Optional.of(Conditions.describe(names));
        }
        JsonNode established = Conditions.find(status, "Established");
        if (Conditions.isTrue(established)) {
            return Optional.empty();
        }
        return Optional.of(established.isObject() ? Conditions.describe(established) : "it is not yet Established");
    }
}
