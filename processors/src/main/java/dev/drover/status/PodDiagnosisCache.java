package dev.drover.status;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.drover.core.CopyKey;
import dev.drover.core.HubObject;
import dev.drover.core.ObjectKey;
import dev.drover.core.Problem;
import dev.drover.core.ProblemEntry;
import dev.drover.report.rules.PodDiagnosis;
import dev.drover.status.rules.PolicyCounts;
import dev.drover.status.rules.TopProblems;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Caches why the pods are not ready, for each copy that a policy's status lists as NotReady. The status queue says
 * which copies are listed, and the pods queue records what it reads.
 */
public final class PodDiagnosisCache {
    private static final String SEPARATOR = "; worst pod: ";
    private static final Duration INTERVAL = Duration.ofSeconds(10);
    private static final Duration BETWEEN_READS = Duration.ofMillis(200);
    private static final int MAX_FAILED_READS = 3;

    private static final class Diagnosis {
        final Set<ObjectKey> policies = new HashSet<>();
        String text;
        int failedReads;

        Diagnosis(String text) {
            this.text = text;
        }
    }

    @GuardedBy("this")
    private final Map<CopyKey, Diagnosis> diagnoses = new HashMap<>();

    @GuardedBy("this")
    private final Map<ObjectKey, Set<CopyKey>> listedByPolicy = new HashMap<>();

    /** Appends the cached diagnoses to a policy's problems. Returns the copies that no policy listed before. */
    synchronized List<CopyKey> appendDiagnoses(HubObject policy, PolicyCounts counts) {
        Map<CopyKey, ProblemEntry> problems = counts.listedNotReady();
        problems.keySet().removeIf(copy -> !PodDiagnosis.appliesTo(copy.object().kind()));
        setListed(policy.key(), problems.keySet());
        List<CopyKey> newlyListed = new ArrayList<>();
        problems.forEach((copy, entry) -> {
            Diagnosis diagnosis = diagnoses.computeIfAbsent(copy, same -> {
                newlyListed.add(copy);
                return new Diagnosis(storedText(policy.status().tree(), entry));
            });
            diagnosis.policies.add(policy.key());
            if (!diagnosis.text.isEmpty()) {
                Problem problem = entry.problem();
                counts.replaceProblem(
                        entry, new Problem(problem.reason(), problem.message() + SEPARATOR + diagnosis.text));
            }
        });
        return newlyListed;
    }

    /** The diagnosis in the stored status stands until the first read, so that a restart writes nothing. */
    private static String storedText(JsonNode status, ProblemEntry entry) {
        String[] parts = TopProblems.messageIn(status, entry).split(SEPARATOR, 2);
        return parts.length < 2 ? "" : parts[1];
    }

    synchronized void forget(ObjectKey policy) {
        setListed(policy, Set.of());
    }

    @GuardedBy("this")
    private void setListed(ObjectKey policy, Set<CopyKey> copies) {
        Set<CopyKey> before =
                copies.isEmpty() ? listedByPolicy.remove(policy) : listedByPolicy.put(policy, Set.copyOf(copies));
        for (CopyKey copy : before == null ? Set.<CopyKey>of() : before) {
            Diagnosis diagnosis = diagnoses.get(copy);
            if (diagnosis != null
                    && !copies.contains(copy)
                    && diagnosis.policies.remove(policy)
                    && diagnosis.policies.isEmpty()) {
                diagnoses.remove(copy);
            }
        }
    }

    synchronized boolean isListed(CopyKey copy) {
        return diagnoses.containsKey(copy);
    }

    /** Records a read, and returns the policies whose status it changes. A diagnosis outlasts a few failed reads. */
    synchronized Set<ObjectKey> record(CopyKey copy, Optional<String> answer) {
        Diagnosis diagnosis = diagnoses.get(copy);
        if (diagnosis == null) {
            return Set.of();
        }
        String before = diagnosis.text;
        diagnosis.failedReads = answer.isPresent() ? 0 : diagnosis.failedReads + 1;
        diagnosis.text =
                PodDiagnosis.stabilize(before, answer.orElse(diagnosis.failedReads < MAX_FAILED_READS ? before : ""));
        return diagnosis.text.equals(before) ? Set.of() : Set.copyOf(diagnosis.policies);
    }

    /** The time until a copy's next read. It grows with the number of copies, which bounds the reads of the fleet. */
    synchronized Duration interval() {
        Duration round = BETWEEN_READS.multipliedBy(diagnoses.size());
        return round.compareTo(INTERVAL) > 0 ? round : INTERVAL;
    }
}
