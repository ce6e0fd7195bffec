package dev.drover.kube;

import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** The audits of one server's watches. A stall of one watch casts doubt on all. */
final class Audits {
    private final Set<Audit> all = ConcurrentHashMap.newKeySet();
    private int asking;

    void add(Audit audit) {
        all.add(audit);
    }

    void remove(Audit audit) {
        all.remove(audit);
    }

    /** A write that was sent at this time has succeeded, so the watch of its kind should have something to say. */
    void wrote(String path, long sent) {
        all.forEach(audit -> audit.wrote(path, sent));
    }

    void doubtAll() {
        all.forEach(Audit::doubtNow);
    }

    /** With HTTP/1.1 each question takes a connection, so in routine audits a quarter of the watches ask at once. */
    synchronized boolean takeTurn(boolean isRoutine) {
        if (isRoutine && asking > 0 && asking * 4 >= all.size()) {
            return false;
        }
        asking++;
        return true;
    }

    synchronized void endTurn() {
        asking--;
    }
}
