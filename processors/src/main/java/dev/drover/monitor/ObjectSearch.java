package dev.drover.monitor;

import dev.drover.core.CopyKey;
import dev.drover.core.EdgeClusterSpec;
import dev.drover.core.EdgeHealth;
import dev.drover.core.HubObject;
import dev.drover.core.ObjectKey;
import dev.drover.monitor.FleetCounter.State;
import dev.drover.monitor.rules.ContainerImages;
import dev.drover.monitor.rules.FoundObject;
import dev.drover.monitor.rules.FoundObject.ImageUse;
import dev.drover.monitor.rules.ListPage;
import dev.drover.monitor.rules.ListedCopy.Images;
import dev.drover.report.ReportBuilder;
import dev.drover.state.CopyState;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.BiConsumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Finds hub objects by their names, and by the images of their copies. It reads an object's copies again only after one
 * of them has changed. The page's thread owns it.
 */
final class ObjectSearch {
    private static final int IMAGES_SHOWN = 10;

    /** What has been read of one object's copies. The states are read only once a search has found the object. */
    private static final class Summary {
        final long changedAt;
        final List<ImageUse> images;

        /** The edges that did not answer when the states were read. */
        Map<String, EdgeHealth.State> lostEdges = Map.of();

        @Nullable
        Map<String, Integer> states;

        Summary(long changedAt, List<ImageUse> images) {
            this.changedAt = changedAt;
            this.images = images;
        }
    }

    private record Hit(ObjectKey object, Summary summary, List<ImageUse> images) {}

    private final ReportBuilder reports;
    private final CopyImageReader imageReader;
    private final Map<ObjectKey, Summary> summaries = new HashMap<>();

    ObjectSearch(ReportBuilder reports, CopyImageReader imageReader) {
        this.reports = reports;
        this.imageReader = imageReader;
    }

    /** Each word of the text must be part of the object's kind, namespace and name, or of one and the same image. */
    ListPage<FoundObject> find(String text, int offset) {
        Set<ObjectKey> objects = new TreeSet<>();
        reports.hub()
                .policies()
                .keySet()
                .forEach(policy ->
                        objects.addAll(reports.placements().policyMatches().objectsOf(policy)));
        reports.copies().stuck().forEach(stuck -> objects.add(reports.copies().sourceOf(stuck.getKey())));
        summaries.keySet().retainAll(objects);

        List<String> words = List.of(text.toLowerCase(Locale.ROOT).strip().split("\\s+"));
        List<Hit> hits = objects.stream().flatMap(key -> match(key, words)).toList();
        Map<String, EdgeHealth.State> lostEdges = lostEdges();
        return ListPage.of(hits, offset)
                .map(hit -> new FoundObject(
                        hit.object(),
                        statesOf(hit.object(), hit.summary(), lostEdges),
                        hit.images().stream().limit(IMAGES_SHOWN).toList(),
                        hit.images().size()));
    }

    private Stream<Hit> match(ObjectKey object, List<String> words) {
        String name = object.toString().toLowerCase(Locale.ROOT);
        List<String> rest = words.stream().filter(word -> !name.contains(word)).toList();
        Summary summary = summaryOf(object);
        List<ImageUse> images = summary.images.stream()
                .filter(use -> rest.stream().allMatch(use.image().toLowerCase(Locale.ROOT)::contains))
                .toList();
        return rest.isEmpty() || !images.isEmpty() ? Stream.of(new Hit(object, summary, images)) : Stream.empty();
    }

    private Summary summaryOf(ObjectKey object) {
        long changedAt = reports.copies().changedAt(object);
        return summaries.compute(
                object,
                (same, last) ->
                        last != null && last.changedAt == changedAt ? last : new Summary(changedAt, imagesOf(object)));
    }

    /** The most widely used comes first. */
    private List<ImageUse> imagesOf(ObjectKey object) {
        if (!reports.hub()
                .get(object)
                .filter(HubObject::hasContent)
                .map(source -> ContainerImages.mayBeIn(source.content()))
                .orElse(true)) {
            return List.of();
        }

        Map<String, ImageUse> uses = new HashMap<>();
        forEachCopy(object, (key, copy) -> {
            Images images = imageReader.of(copy);
            images.applied().forEach(image -> uses.merge(image, new ImageUse(image, 1, 0), ImageUse::plus));
            images.awaited().forEach(image -> uses.merge(image, new ImageUse(image, 0, 1), ImageUse::plus));
        });
        return uses.values().stream()
                .sorted(Comparator.comparingInt(ImageUse::applied).reversed().thenComparing(ImageUse::image))
                .toList();
    }

    private Map<String, EdgeHealth.State> lostEdges() {
        Map<String, EdgeHealth.State> lost = new HashMap<>();
        for (EdgeClusterSpec edge : reports.hub().edges()) {
            EdgeHealth health = reports.edgeStates().get(edge.name()).health();
            if (!health.is(EdgeHealth.State.READY)) {
                lost.put(edge.name(), health.state());
            }
        }
        return lost;
    }

    private Map<String, Integer> statesOf(ObjectKey object, Summary summary, Map<String, EdgeHealth.State> lostEdges) {
        if (summary.states != null && summary.lostEdges.equals(lostEdges)) {
            return summary.states;
        }

        Map<String, Integer> states = new HashMap<>();
        forEachCopy(object, (key, copy) -> {
            State state = copy.isUnwanted() ? State.UNWANTED : State.of(reports.asLastReconciled(key, copy));
            states.merge(state.wordOn(reports.edgeStates().get(key.edge()).health()), 1, Integer::sum);
        });
        summary.lostEdges = lostEdges;
        summary.states = states;
        return states;
    }

    private void forEachCopy(ObjectKey object, BiConsumer<CopyKey, CopyState> action) {
        for (CopyKey key : reports.copies().of(object)) {
            reports.copies().get(key).filter(copy -> !copy.isWithdrawn()).ifPresent(copy -> action.accept(key, copy));
        }
    }
}
