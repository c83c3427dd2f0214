//! Databases on a Citus cluster, if `FOGWOOD_TEST_DATABASE_URL` names its coordinator.

use url::Url;

use super::database::{query, run, with_database};
use super::{Database, Node};

/// The URL of each worker of the server at `url`, with the same user and database.
pub(super) fn workers(url: &str) -> Vec<String> {
    if query(url, "SELECT FROM pg_extension WHERE extname = 'citus'").is_empty() {
        return Vec::new();
    }
    let workers =
        query(url, "SELECT nodename, nodeport FROM pg_dist_node WHERE groupid > 0 ORDER BY nodeid");
    Vec::from_iter(workers.iter().map(|worker| {
        let mut url = Url::parse(url).unwrap();
        url.set_host(worker["nodename"].as_str()).unwrap();
        url.set_port(worker["nodeport"].as_u64().map(|port| port as u16)).unwrap();
        url.into()
    }))
}

/// Makes a distributed database, and gives its name. A copy is cheaper than distributing another.
pub(super) fn template() -> String {
    let (database, name) = (Database::new(), "fogwood_test_template");
    database.install_citus(database.workers().len());
    let mut node = Node::builder().database_url(database.url()).start();
    node.kill();
    let distributed = node.run(&["distribute", "--shards", "4"]);
    assert!(distributed.status.success(), "{distributed:?}");
    database.execute("TRUNCATE pulse, downtime, signing_keys, push_key").unwrap();
    database.keep_as(name);
    name.to_owned()
}

/// The arguments that name the server at `url` to Citus.
fn address(url: &str) -> String {
    let url = Url::parse(url).unwrap();
    format!("'{}', {}", url.host_str().unwrap(), url.port().unwrap_or(5432))
}

impl Database {
    /// Makes it the coordinator's, with this many of the cluster's workers.
    pub fn install_citus(&self, workers: usize) {
        assert!(
            self.workers().len() >= 2,
            "FOGWOOD_TEST_DATABASE_URL must name a Citus coordinator with two workers"
        );
        let on_workers = self.workers().iter().map(|url| with_database(url, self.name()));
        for url in on_workers.chain([self.url().to_owned()]) {
            run(&url, "CREATE EXTENSION citus").unwrap();
        }
        self.execute(&format!("SELECT citus_set_coordinator_host({})", address(self.url())))
            .unwrap();
        (0..workers).for_each(|number| self.add_worker(number));
    }

    pub fn add_worker(&self, number: usize) {
        self.execute(&format!("SELECT citus_add_node({})", address(&self.workers()[number])))
            .unwrap();
    }

    /// Runs `work` while one worker has dropped this database's connections, and takes no more.
    pub fn without_worker(&self, number: usize, work: impl FnOnce()) {
        let (url, name) = (&self.workers()[number], self.name());
        self.shut_out(url);
        work();
        run(url, &format!("ALTER DATABASE {name} ALLOW_CONNECTIONS true")).unwrap();
    }
}
