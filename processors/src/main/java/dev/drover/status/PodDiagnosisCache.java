package dev.drover.status;

import com.fasterxml.jackson.databind.JsonNode;
import dev.drover.core.CopyKey;
import dev.drover.core.HubObject;
import dev.drover.core.ObjectKey;
import dev.drover.core.Problem;
import dev.drover.core.ProblemEntry;
import dev.drover.report.rules.PodDiagnosis;
import dev.drover.status.rules.PolicyCounts;
import dev.drover.status.rules.TopProblems;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** What was last read of the pods of each copy that a policy shows as not ready, and of no others. */
public final class PodDiagnosisCache {
    private static final String LEAD_IN = "; worst pod: ";
    private static final Duration INTERVAL = Duration.ofSeconds(10);
    private static final Duration BETWEEN_READS = Duration.ofMillis(200);
    private static final int MOST_MISSES = 3;

    private static final class Note {
        final Set<ObjectKey> policies = new HashSet<>();
        String words;
        int misses;

        Note(String words) {
            this.words = words;
        }
    }

    private final Map<CopyKey, Note> notes = new HashMap<>();
    private final Map<ObjectKey, Set<CopyKey>> shown = new HashMap<>();
    private final Set<CopyKey> unread = new HashSet<>();

    /** Adds what is known to the problems that a policy is about to show. It waits for no edge. */
    synchronized void explain(HubObject policy, PolicyCounts tally) {
        Map<CopyKey, ProblemEntry> findings = tally.shownNotReady();
        findings.keySet().removeIf(copy -> !PodDiagnosis.concerns(copy.object().kind()));
        show(policy.key(), findings.keySet());
        findings.forEach((copy, entry) -> {
            Note note = notes.computeIfAbsent(copy, same -> {
                unread.add(copy);
                return new Note(written(policy.status().tree(), entry));
            });
            note.policies.add(policy.key());
            if (!note.words.isEmpty()) {
                Problem problem = entry.problem();
                tally.reword(entry, new Problem(problem.reason(), problem.message() + LEAD_IN + note.words));
            }
        });
    }

    /** The words on the hub stand until the first read, so that a restart writes nothing. */
    private static String written(JsonNode status, ProblemEntry entry) {
        String[] parts = TopProblems.messageIn(status, entry).split(LEAD_IN, 2);
        return parts.length < 2 ? "" : parts[1];
    }

    synchronized void forget(ObjectKey policy) {
        show(policy, Set.of());
    }

    private void show(ObjectKey policy, Set<CopyKey> copies) {
        Set<CopyKey> before = copies.isEmpty() ? shown.remove(policy) : shown.put(policy, Set.copyOf(copies));
        for (CopyKey copy : before == null ? Set.<CopyKey>of() : before) {
            Note note = notes.get(copy);
            if (note != null && !copies.contains(copy) && note.policies.remove(policy) && note.policies.isEmpty()) {
                notes.remove(copy);
            }
        }
    }

    /** The copies that have come on show since this was last called. */
    public synchronized List<CopyKey> takeUnread() {
        List<CopyKey> copies = List.copyOf(unread);
        unread.clear();
        return copies;
    }

    public synchronized boolean isShown(CopyKey copy) {
        return notes.containsKey(copy);
    }

    /** Takes an edge's answer, and returns the policies whose status it changes. Words outlast a few lost answers. */
    public synchronized Set<ObjectKey> record(CopyKey copy, Optional<String> answer) {
        Note note = notes.get(copy);
        if (note == null) {
            return Set.of();
        }
        String before = note.words;
        note.misses = answer.isPresent() ? 0 : note.misses + 1;
        note.words = PodDiagnosis.steady(before, answer.orElse(note.misses < MOST_MISSES ? before : ""));
        return note.words.equals(before) ? Set.of() : Set.copyOf(note.policies);
    }

    /** How long until a copy is read again. It grows with their number, which bounds the reads of the whole fleet. */
    public synchronized Duration interval() {
        Duration round = BETWEEN_READS.multipliedBy(notes.size());
        return round.compareTo(INTERVAL) > 0 ? round : INTERVAL;
    }
}
