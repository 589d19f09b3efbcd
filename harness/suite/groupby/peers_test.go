package groupby

import "testing"

func TestPeersMayOnlyRoundDifferently(t *testing.T) {
	const want = "k,count,sum_v\n1,2,7249014.66\nb,1,\n"
	for printed, right := range map[string]bool{
		"\"1\",2,7249014.660000004\nb,1,\n": true,
		"1,2,7.24901466e6\nb,1,0.0\n":       true,
		"1.0,2,7249014.66\nb,1,\n":          false,
		"1,2,7249014.67\nb,1,\n":            false,
		"1,3,7249014.66\nb,1,\n":            false,
		"1,2,NaN\nb,1,\n":                   false,
		"b,1,\n1,2,7249014.66\n":            false,
		"1,2,7249014.66\n":                  false,
		"1,2\nb,1\n":                        false,
	} {
		if err := sameGroups([]byte(printed), []byte(want), 1); (err == nil) != right {
			t.Errorf("%q gives %v", printed, err)
		}
	}
}
