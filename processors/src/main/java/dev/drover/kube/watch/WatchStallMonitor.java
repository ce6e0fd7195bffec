package dev.drover.kube.watch;

import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** The audits of one server's watches. A stall of one watch casts doubt on all. */
public final class WatchStallMonitor {
    private final Set<WatchStallDetector> all = ConcurrentHashMap.newKeySet();
    private int asking;

    void add(WatchStallDetector stallDetector) {
        all.add(stallDetector);
    }

    void remove(WatchStallDetector stallDetector) {
        all.remove(stallDetector);
    }

    /** A write that was sent at this time has succeeded, so the watch of its kind should have something to say. */
    public void wrote(String path, long sent) {
        all.forEach(stallDetector -> stallDetector.wrote(path, sent));
    }

    void doubtAll() {
        all.forEach(WatchStallDetector::doubtNow);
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
