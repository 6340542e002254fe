# <omp.h>: the run-time library of OpenMP.

cdef extern from "<omp.h>" nogil:
    ctypedef struct omp_lock_t:
        pass
    ctypedef struct omp_nest_lock_t:
        pass
    ctypedef enum omp_sched_t:
        omp_sched_static, omp_sched_dynamic, omp_sched_guided, omp_sched_auto

    int omp_get_num_threads()
    int omp_get_max_threads()
    int omp_get_thread_num()
    int omp_get_num_procs()
    int omp_get_thread_limit()
    int omp_get_dynamic()
    int omp_get_nested()
    int omp_get_max_active_levels()
    int omp_get_level()
    int omp_get_active_level()
    int omp_get_ancestor_thread_num(int level)
    int omp_get_team_size(int level)
    void omp_get_schedule(omp_sched_t* kind, int* chunk_size)
    int omp_in_parallel()
    int omp_in_final()

    void omp_set_num_threads(int count)
    void omp_set_dynamic(int enabled)
    void omp_set_nested(int enabled)
    void omp_set_max_active_levels(int levels)
    void omp_set_schedule(omp_sched_t kind, int chunk_size)

    void omp_init_lock(omp_lock_t* lock)
    void omp_destroy_lock(omp_lock_t* lock)
    void omp_set_lock(omp_lock_t* lock)
    void omp_unset_lock(omp_lock_t* lock)
    int omp_test_lock(omp_lock_t* lock)
    void omp_init_nest_lock(omp_nest_lock_t* lock)
    void omp_destroy_nest_lock(omp_nest_lock_t* lock)
    void omp_set_nest_lock(omp_nest_lock_t* lock)
    void omp_unset_nest_lock(omp_nest_lock_t* lock)
    int omp_test_nest_lock(omp_nest_lock_t* lock)

    double omp_get_wtime()
    double omp_get_wtick()
