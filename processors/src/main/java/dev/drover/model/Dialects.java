package dev.drover.model;

import java.util.List;
import java.util.Optional;
import java.util.ServiceLoader;
import java.util.stream.Stream;

/** The dialects that one process serves. */
public final class Dialects {
    private final List<Dialect> all;
    private final List<Kind> steeringKinds;

    public Dialects(List<Dialect> all) {
        this.all = List.copyOf(all);
        this.steeringKinds = Stream.concat(
                        all.stream().flatMap(each -> each.policyKinds().stream()), Stream.of(Kind.EDGE))
                .toList();
    }

    public static Dialects installed() {
        return new Dialects(ServiceLoader.load(Dialect.class).stream()
                .map(ServiceLoader.Provider::get)
                .toList());
    }

    public List<Dialect> all() {
        return all;
    }

    /** The dialect whose policies are of this kind. */
    public Optional<Dialect> of(Kind kind) {
        return all.stream().filter(each -> each.policyKinds().contains(kind)).findFirst();
    }

    /** The kinds that say where objects go: every policy kind, and EdgeCluster. */
    public List<Kind> steeringKinds() {
        return steeringKinds;
    }

    public boolean excludes(HubObject object) {
        return all.stream().anyMatch(each -> each.excludes(object));
    }
}
