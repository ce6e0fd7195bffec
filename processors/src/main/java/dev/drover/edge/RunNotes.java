package dev.drover.edge;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.kube.Ledger;
import dev.drover.model.Document;
import dev.drover.model.Json;
import dev.drover.model.ObjectKey;
import dev.drover.model.Run;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** How an edge's ledger, and each of its further pages, holds the runs of Jobs. It is a stored format. */
final class RunNotes {
    /** So many of the longest fill four fifths of a ConfigMap. */
    static final int PER_PAGE = 2000;

    static final String KEY = "jobs";

    private RunNotes() {}

    static Map<ObjectKey, Run> read(Ledger page) {
        Map<ObjectKey, Run> runs = new HashMap<>();
        page.jsonNote(KEY)
                .forEachEntry((id, entry) -> ObjectKey.parse(id)
                        .ifPresent(key -> runs.put(
                                key,
                                new Run(
                                        entry.path("uid").asText(),
                                        Document.of(entry.path("end")),
                                        entry.path("intent").asText()))));
        return runs;
    }

    static Ledger with(Ledger page, Map<ObjectKey, Run> runs) {
        ObjectNode note = Json.object();
        runs.forEach((job, run) -> {
            ObjectNode entry = note.putObject(job.id()).put("uid", run.uid());
            if (run.hasEnded()) {
                entry.set("end", run.end().tree());
            }
            if (run.isIntent()) {
                entry.put("intent", run.intentVersion());
            }
        });
        return page.withNote(KEY, note);
    }

    /**
     * Spreads the runs over pages, of which the first is the ledger itself. A run stays on the page that has it, since
     * a move would take two writes, and a crash between them could lose it.
     */
    static List<Map<ObjectKey, Run>> paginate(List<Map<ObjectKey, Run>> stored, Map<ObjectKey, Run> runs) {
        Map<ObjectKey, Run> unplaced = new TreeMap<>(runs);
        List<Map<ObjectKey, Run>> pages = new ArrayList<>();
        for (Map<ObjectKey, Run> old : stored) {
            Map<ObjectKey, Run> page = new HashMap<>();
            old.keySet().stream().filter(unplaced::containsKey).forEach(job -> page.put(job, unplaced.remove(job)));
            pages.add(page);
        }
        int open = 0;
        for (Map.Entry<ObjectKey, Run> run : unplaced.entrySet()) {
            while (open < pages.size() && pages.get(open).size() >= PER_PAGE) {
                open++;
            }
            if (open == pages.size()) {
                pages.add(new HashMap<>());
            }
            pages.get(open).put(run.getKey(), run.getValue());
        }
        while (pages.size() > 1 && pages.get(pages.size() - 1).isEmpty()) {
            pages.remove(pages.size() - 1);
        }
        return pages;
    }
}
