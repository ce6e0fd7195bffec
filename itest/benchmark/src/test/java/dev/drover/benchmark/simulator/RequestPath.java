package dev.drover.benchmark.simulator;

import java.util.List;

/** What a path names. The namespace or the name is empty where the path has none. */
record RequestPath(SimulatedResource type, String namespace, String name) {
    static RequestPath parse(String path) {
        List<String> parts = List.of(path.split("/"));
        int from = path.startsWith("/api/") ? 3 : 4;
        if (!(path.startsWith("/api/") || path.startsWith("/apis/")) || parts.size() <= from) {
            throw StatusException.unserved();
        }
        String apiVersion = String.join("/", parts.subList(2, from));
        boolean isScoped = parts.size() > from + 2 && parts.get(from).equals("namespaces");
        List<String> rest = parts.subList(isScoped ? from + 2 : from, parts.size());
        SimulatedResource type = SimulatedResource.find(apiVersion, rest.get(0))
                .filter(found -> rest.size() <= 2)
                .orElseThrow(StatusException::unserved);
        return new RequestPath(type, isScoped ? parts.get(from + 1) : "", rest.size() > 1 ? rest.get(1) : "");
    }

    static RequestPath ofNamespace(String name) {
        return new RequestPath(SimulatedResource.NAMESPACE, "", name);
    }

    /** Orders the objects of a type as a listing does. */
    String key() {
        return namespace + "/" + name;
    }
}
