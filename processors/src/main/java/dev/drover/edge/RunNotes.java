package dev.drover.edge;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.kube.Ledger;
import dev.drover.model.Document;
import dev.drover.model.Json;
import dev.drover.model.ObjectKey;
import dev.drover.model.Run;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;

/** How an edge's ledger holds the runs of Jobs. It is a stored format. */
final class RunNotes {
    /** So many of the longest fill four fifths of a ConfigMap. */
    static final int MOST = 2000;

    private static final String KEY = "jobs";

    private RunNotes() {}

    static Map<ObjectKey, Run> read(Ledger ledger) {
        Map<ObjectKey, Run> runs = new HashMap<>();
        ledger.jsonNote(KEY)
                .properties()
                .forEach(job -> ObjectKey.parse(job.getKey())
                        .ifPresent(key -> runs.put(
                                key,
                                new Run(
                                        job.getValue().path("uid").asText(),
                                        Document.of(job.getValue().path("end"))))));
        return runs;
    }

    /** Where there is no room for all, those that it has already keep theirs. */
    static Ledger with(Ledger ledger, Map<ObjectKey, Run> runs, Set<ObjectKey> noted) {
        ObjectNode note = Json.object();
        runs.entrySet().stream()
                .sorted(Comparator.comparing(job -> !noted.contains(job.getKey())))
                .limit(MOST)
                .forEach(job -> {
                    ObjectNode entry = note.putObject(job.getKey().id())
                            .put("uid", job.getValue().uid());
                    if (job.getValue().hasEnded()) {
                        entry.set("end", job.getValue().end().tree());
                    }
                });
        return ledger.withNote(KEY, note);
    }
}
